# /// script
# dependencies = ["scipy==1.17.1", "statsmodels==0.15.0"]
# ///
"""Stores what scipy and statsmodels make of some samples, for the tests of forerun's statistics."""

import itertools
import json
import math
import random
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import stats
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.multitest import multipletests

TARGET = Path(__file__).parent.parent / "crates/analysis/tests/reference.json"
Samples = list[list[float]]


def cases() -> dict[str, Samples]:
    rng = random.Random(1)

    def normal(means: list[float], deviation: float, size: int) -> Samples:
        return [[round(rng.gauss(mean, deviation), 9) for _ in range(size)] for mean in means]

    def coarse(size: int) -> Samples:
        return [[float(rng.randint(0, top)) for _ in range(size)] for top in (4, 5, 7)]

    return {
        "ordinary": normal([0.90, 0.92, 0.93, 0.93], 0.02, 12),
        "a constant group": [[0.95] * 9, *normal([0.94, 0.96], 0.01, 9)],
        "all near 99.9": normal([99.9, 99.90001, 99.90003], 0.00004, 60),
        "50 suites, the last exact size": normal([0, 0.3, 0.5], 1, 50),
        "51 suites": normal([0, 0.3, 0.5], 1, 51),
        "13 suites with ties and zeros, the last exact size": coarse(13),
        "14 suites with ties and zeros": coarse(14),
        "many ties and zeros": coarse(120),
        "8 repetitions, the last exact size": normal([0, 1, 3], 1, 8),
        "192ths, whose differences tie only before rounding": [
            [rng.randint(150, 160) / 192 for _ in range(14)] for _ in range(3)
        ],
        "two equal groups": [[1, 2, 4, 8, 9], [1, 2, 4, 8, 9], [2, 4, 7, 12, 3]],
    }


def hinges(sample: list[float]) -> list[float]:
    half = (len(sample) + 1) // 2
    return [float(np.median(part)) for part in (sorted(sample)[:half], sorted(sample)[-half:])]


def wilcoxon(differences: NDArray[np.float64]) -> float:
    kept = differences[differences != 0]
    if not kept.size:
        # scipy has no answer where every difference is zero.
        return 1.0
    # scipy counts the zeros when it chooses between the exact test and the normal one.
    return float(stats.wilcoxon(kept if kept.size <= 13 else differences).pvalue)


def rank_biserial(differences: NDArray[np.float64]) -> float:
    if not differences.any():
        return 0.0
    count = int(np.count_nonzero(differences))
    positive = stats.wilcoxon(differences, alternative="greater").statistic
    return float(2 * positive / (count * (count + 1) / 2) - 1)


def student(a: list[float], b: list[float], *, paired: bool) -> list[float]:
    """The 95% and the 90% interval of the difference of the means, and its p."""
    if a == b and paired:
        # scipy has no answer where every difference is zero.
        return [0.0, 0.0, 0.0, 0.0, 1.0]
    test = stats.ttest_rel(a, b) if paired else stats.ttest_ind(a, b, equal_var=False)
    return [*test.confidence_interval(0.95), *test.confidence_interval(0.90), test.pvalue]


def reference(samples: Samples) -> dict[str, object]:
    count, size = len(samples), len(samples[0])
    groups = np.repeat(np.eye(count), size, axis=0)
    values = np.concatenate(samples)
    fit = OLS(values - values.mean(), groups, hasconst=True).fit()
    pairs = []
    for a, b in itertools.combinations(range(count), 2):
        contrast = fit.t_test(np.eye(count)[a] - np.eye(count)[b])
        differences = np.round(np.subtract(samples[a], samples[b]), 12).astype(np.float64)
        lsd = [contrast.effect, contrast.sd, contrast.pvalue, *contrast.conf_int()[0]]
        resampled = stats.bootstrap((differences,), np.mean, method="percentile", n_resamples=100_000, rng=1)
        pairs.append(
            {
                "of": [a, b],
                "lsd": [np.asarray(number).item() for number in lsd],
                "wilcoxon": wilcoxon(differences),
                "mann_whitney": stats.mannwhitneyu(samples[a], samples[b]).pvalue,
                "rank_biserial": rank_biserial(differences),
                "wins_and_losses": [int((differences > 0).sum()), int((differences < 0).sum())],
                "a12": stats.mannwhitneyu(samples[a], samples[b]).statistic / size**2,
                "paired_t": student(samples[a], samples[b], paired=True),
                "welch": student(samples[a], samples[b][1:], paired=False),
                "bootstrap": list(resampled.confidence_interval),
            }
        )
    friedman = stats.friedmanchisquare(*samples)
    studentized = stats.studentized_range.ppf(0.95, count, math.inf)
    points = np.column_stack([np.ones(size), samples[1], samples[2]])
    plane = OLS(samples[0], points).fit()
    exponents = plane.t_test([0, 1, -2])
    return {
        "samples": samples,
        "anova": [fit.ess, fit.df_model, fit.ssr, fit.df_resid, fit.fvalue, fit.f_pvalue],
        "deviations": [float(np.std(sample, ddof=1)) for sample in samples],
        "hinges": [hinges(sample) for sample in samples],
        "pairs": pairs,
        "holm": list(multipletests([pair["wilcoxon"] for pair in pairs], method="holm")[1]),
        "friedman": [friedman.statistic, friedman.pvalue],
        "mean_ranks": list(stats.rankdata(-np.array(samples), axis=0).mean(axis=1)),
        "critical_difference": studentized / math.sqrt(2) * math.sqrt(count * (count + 1) / (6 * size)),
        "slopes": list(plane.params[1:]),
        "first_slope_less_twice_the_second": list(exponents.conf_int()[0].round(10)),
    }


def main() -> None:
    lines = [f"{json.dumps(name)}: {json.dumps(reference(samples))}" for name, samples in cases().items()]
    TARGET.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
