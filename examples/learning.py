"""A forerun command that learns during a replay: it is `decay`, in a few lines."""

import json
import sys

scores: dict[str, float] = {}

for line in sys.stdin:
    build = json.loads(line)
    alpha = build["settings"]["alpha"]
    for result in build["previous"]:
        scores[result["test"]] = alpha * result["failed"] + (1 - alpha) * scores.get(result["test"], 0)
    # A test that has never run goes first.
    ranked = sorted(enumerate(build["tests"]), key=lambda test: -scores.get(test[1], 2))
    print(json.dumps([position for position, _ in ranked]), flush=True)
