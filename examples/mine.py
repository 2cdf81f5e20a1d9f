"""Additional Greedy as a forerun command: a suite comes in on each line, and its order goes out."""

import json
import sys


def prioritize(coverage: list[set[int]]) -> list[int]:
    order: list[int] = []
    remaining = list(range(len(coverage)))
    missing = set().union(*coverage)
    while missing:
        best = max(remaining, key=lambda test: len(coverage[test] & missing))
        missing -= coverage[best]
        remaining.remove(best)
        order.append(best)
    return order + remaining


for line in sys.stdin:
    suite = json.loads(line)
    print(json.dumps(prioritize([set(row) for row in suite["coverage"]])), flush=True)
