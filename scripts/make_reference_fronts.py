# /// script
# dependencies = ["moocore==0.3.2"]
# ///
"""Stores what moocore makes of some sets of points, for the tests of forerun's fronts."""

import json
import random
from pathlib import Path

import moocore

TARGET = Path(__file__).parent.parent / "crates/model/tests/fronts.json"
Points = list[list[float]]


def near_a_plane(rng: random.Random, objectives: int, digits: int) -> Points:
    """Points of which many are not dominated. Few digits give ties, and points on the borders."""
    points = []
    for _ in range(30):
        weights = [rng.expovariate(1) for _ in range(objectives)]
        scale = rng.uniform(0.7, 1.3) / sum(weights)
        points.append([round(min(1, weight * scale), digits) for weight in weights])
    return points


def main() -> None:
    rng = random.Random(1)
    lines = []
    for objectives in (2, 3, 4):
        for digits in (1, 4):
            points, reference = (near_a_plane(rng, objectives, digits) for _ in range(2))
            case = {
                "points": points,
                "reference": reference,
                "hypervolume": moocore.hypervolume(points, ref=[1] * objectives),
                "igd": moocore.igd(points, ref=reference),
                "non_dominated": int(moocore.is_nondominated(points).sum()),
            }
            lines.append(json.dumps(case))
    TARGET.write_text("[\n" + ",\n".join(lines) + "\n]\n")


if __name__ == "__main__":
    main()
