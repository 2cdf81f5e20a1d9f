"""A LightGBM ranker that learns during a replay: `python examples/ranker.py examples/ranker.toml`"""

from __future__ import annotations

import sys

import lightgbm
import numpy as np
import polars as pl
from numpy.typing import NDArray

import forerun


class Ranker:
    """Predicts each test's place in the best order, which has the failing tests first and then the quicker."""

    def __init__(self) -> None:
        self.features: list[NDArray[np.float64]] = []
        self.places: list[float] = []
        self.model: lightgbm.Booster | None = None

    def order(self, suite: forerun.Suite) -> NDArray[np.intp]:
        if suite.features is None:
            raise ValueError("the ranker needs features: name them in the spec")
        self.pending = suite.features.to_numpy()
        # It is trained once, when the earlier builds have given enough rows.
        if self.model is None and len(self.places) >= suite.settings["training_rows"]:
            examples = lightgbm.Dataset(np.vstack(self.features), np.array(self.places))
            repeatable = {"seed": suite.seed, "deterministic": True, "num_threads": 1, "verbosity": -1}
            self.model = lightgbm.train({"objective": "regression", **repeatable}, examples)
        return np.argsort(suite.costs if self.model is None else np.asarray(self.model.predict(self.pending)))

    def learn(self, results: pl.DataFrame) -> None:
        ranks = results.select(pl.struct(~pl.col("failed"), "duration").rank()).to_series()
        self.features.append(self.pending)
        self.places.extend((ranks - 0.5) / len(ranks))


if __name__ == "__main__":
    print(forerun.run(sys.argv[1], algorithms={"lightgbm": Ranker}).tables["means"])
