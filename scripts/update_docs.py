"""Fills the marked tables in the docs from results/reference/, and keeps there only what the docs need.

update_docs.py [STUDY...]   first takes these studies' files from their new runs in results/
update_docs.py --check      changes nothing, and fails where something is outdated
"""

import csv
import json
import re
import shutil
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import fmean, median

ROOT = Path(__file__).parent.parent
REFERENCE = ROOT / "results" / "reference"
PAGES = ["README.md", "docs/findings.md", "data/README.md"]
MARKED = re.compile(r"(<!-- table: ([^>]+) -->\n).*?(<!-- end -->)", re.DOTALL)
LINKED = re.compile(r"\]\((?:\.\./)?results/reference/([\w-]+)/([^)]+)\)")
VERDICTS = {"true": "Holds", "false": "**Does not hold**", "inconclusive": "Inconclusive", "untested": "Not tested"}
PAPER_TABLES = ["subjects", "anova", "lsd", "not-different"]
PAPER_FIGURES = ["figure-2-area", "figure-3-small-suites", "figure-4-large-suites", "figure-5-crossover"]
IS_CHECKING = "--check" in sys.argv
NEW_RUNS = [] if IS_CHECKING else sys.argv[1:]
Row = dict[str, str]
needed: set[Path] = set()


def kept(study: str, name: str) -> Path:
    """A study's file in the reference, which comes from its new run if there is one."""
    path = REFERENCE / study / name
    if study in NEW_RUNS and path not in needed:
        path.parent.mkdir(parents=True, exist_ok=True)
        if name == "labels.json":
            manifest = json.loads((ROOT / "results" / study / "manifest.json").read_bytes())
            names = {entry["name"]: entry["label"] for entry in manifest["spec"]["algorithms"]}
            path.write_text(json.dumps(names, indent=2) + "\n", encoding="utf-8")
        else:
            shutil.copyfile(ROOT / "results" / study / name, path)
    if not path.exists():
        sys.exit(f"{path} is missing: run the study, and then python3 scripts/update_docs.py {study}")
    needed.add(path)
    return path


def read(study: str, name: str, **wanted: str) -> list[Row]:
    with kept(study, f"tables/{name}.csv").open(encoding="utf-8", newline="") as file:
        return [row for row in csv.DictReader(file) if wanted.items() <= row.items()]


def labels(study: str) -> dict[str, str]:
    return dict(json.loads(kept(study, "labels.json").read_bytes()))


def table(headings: list[str], rows: Iterable[list[str]], text_columns: int = 1) -> str:
    rules = ["---" if column < text_columns else "--:" for column in range(len(headings))]
    return "".join(f"| {' | '.join(row)} |\n" for row in [headings, rules, *rows])


def percent(fraction: str | float, decimals: int = 2) -> str:
    return f"{100 * float(fraction):.{decimals}f}"


def claims(study: str) -> str:
    rows = read(study, "claims")
    paired = [re.search(r"With paired tests: (.*)\.$", row["evidence"]) for row in rows]
    lines = [[row["claim"], VERDICTS[row["holds"]]] for row in rows]
    if not any(paired):
        return table(["Claim", "Verdict"], lines, 2)
    for line, verdict in zip(lines, paired, strict=True):
        line.append(verdict[1].capitalize().replace("Does not hold", VERDICTS["false"]) if verdict else "")
    return table(["Claim", "Verdict", "With paired tests"], lines, 3)


def first_finding(verdict: Row) -> str:
    """The closest comparison if the claim holds, and otherwise one in its way."""
    finding = re.search(r"First finding: (.*?)\.(?: With paired tests.*)?$", verdict["evidence"])
    return finding[1] if finding else ""


def verdicts(study: str) -> str:
    lines = [[row["claim"], VERDICTS[row["holds"]], first_finding(row)] for row in read(study, "claims")]
    return table(["Claim", "Verdict", "Closest or failing case"], lines, 3)


def failures(study: str) -> str:
    lines = [[row["claim"], first_finding(row)] for row in read(study, "claims", holds="false")]
    return table(["Claim", "A case in which it fails"], lines, 2)


def pooled(study: str, metric: str) -> str:
    """The mean over the runs of each group, and over all runs."""
    lines = []
    for name, label in labels(study).items():
        rows = read(study, "summary", metric=metric, algorithm=name)
        overall = fmean([float(row["mean"]) for row in rows], [int(row["runs"]) for row in rows])
        lines.append([label, *(percent(row["mean"], 1) for row in rows), percent(overall, 1)])
    return table(["Algorithm", *(row["group"].capitalize() for row in rows), "All"], lines)


def subjects(study: str, metric: str, *names: str) -> str:
    rows = [row for row in read(study, "means", metric=metric) if row["subject"] in names]
    columns = dict.fromkeys(f"{row['subject']}, {row['suites']}" for row in rows)
    lines = [
        [label, *(percent(row["mean"], 1) for row in rows if row["algorithm"] == name)]
        for name, label in labels(study).items()
    ]
    return table(["Algorithm", *columns], lines)


def adequate(study: str, metric: str, *names: str) -> str:
    """These subjects' means for the subsets that have no budget."""
    rows = [row for row in read(study, "means", metric=metric, suites="adequate") if row["subject"] in names]
    by_subject: dict[str, list[str]] = {}
    for row in rows:
        by_subject.setdefault(row["subject"], []).append(percent(row["mean"], 1))
    return table(["Subject", *labels(study).values()], ([name, *row] for name, row in by_subject.items()))


def savings(study: str, group: str, *choices: str) -> str:
    """The time saved and the faults caught by each algorithm. One that heeds a budget is written as `risk@0.1`."""
    lines = []
    for choice in choices:
        name, _, budget = choice.partition("@")
        rows = read(study, "summary", group=group, algorithm=name)
        mean = {row["metric"]: float(row["mean"]) for row in rows if not budget or f"={budget}]" in row["suites"]}
        label = labels(study)[name] + (f", within {percent(budget, 0)}% of the time" if budget else "")
        lines.append([label, percent(mean["time-saved"], 1), percent(1 - mean["fault-loss"], 1)])
    return table(["Algorithm", "Time saved", "Faults caught"], lines)


def across(study: str, metric: str, group: str) -> str:
    """The mean of the subjects' means, for each value of `suites`."""
    rows = read(study, "ranking", metric=metric, group=group)
    lines = [
        [label, *(percent(row["mean"], 1) for row in rows if row["algorithm"] == name)]
        for name, label in labels(study).items()
    ]
    return table(["Algorithm", *dict.fromkeys(row["suites"] for row in rows)], lines)


def published(study: str) -> str:
    lines = []
    for name, label in labels(study).items():
        gaps = [abs(float(row["difference"])) for row in read(study, "published", algorithm=name) if row["ours"]]
        if gaps:
            agreeing = sum(gap <= 0.00005 + 1e-12 for gap in gaps)
            lines.append([label, str(len(gaps)), percent(fmean(gaps)), percent(max(gaps)), str(agreeing)])
    return table(["Algorithm", "Values", "Mean difference", "Largest", "Equal to four decimals"], lines)


def beside(study: str) -> str:
    """Each subject's mean for our algorithms, and then for those that only a paper has."""
    cells: dict[str, dict[str, str]] = {}
    for row in read(study, "means"):
        cells.setdefault(labels(study)[row["algorithm"]], {})[row["subject"]] = percent(row["mean"], 1)
    for row in read(study, "published"):
        cells.setdefault(row["source"], {})[row["subject"]] = percent(row["published"], 1)
    names = list(next(iter(cells.values())))
    return table(["Algorithm", *names], ([label, *(row[name] for name in names)] for label, row in cells.items()))


def spreads(study: str) -> str:
    """How far the best of some algorithms is ahead of the worst of them, on each subject."""
    sets = {
        "The four rules for ties": r"rules\[ties=.* restart=no-gain\]",
        "The three rules for restarts": r"rules\[ties=first restart=.*\]",
        "All twelve combinations": r"rules\[.*",
        "Additional and Unified": "additional|unified",
        "Additional and Greedy": "additional|greedy",
        "Additional and FAST-pw": "additional|fast-pw",
        "FAST-pw with eight sets of hash functions": r"hashes\[.*",
        "FAST-pw with first and with random ties": "fast-pw|fast-random-ties",
    }
    lines = []
    for title, pattern in sets.items():
        by_subject: dict[str, list[float]] = {}
        for row in read(study, "means"):
            if re.fullmatch(pattern, row["algorithm"]):
                by_subject.setdefault(row["subject"], []).append(float(row["mean"]))
        ranges = [max(values) - min(values) for values in by_subject.values() if len(values) > 1]
        if ranges:
            lines.append([title, percent(median(ranges)), percent(max(ranges))])
    return table(["Among", "Median subject", "Largest"], lines)


def means(study: str) -> str:
    rows: dict[tuple[str, str], list[str]] = {}
    for row in read(study, "means"):
        rows.setdefault((row["subject"], row["suites"]), []).append(percent(row["mean"]))
    return table(["Subject", "Suites", *labels(study).values()], ([*key, *row] for key, row in rows.items()), 2)


def by_algorithm(study: str, rows: list[Row], cell: Callable[[Row], str]) -> str:
    columns = dict.fromkeys(f"{row['group']}, {row['suites']}" for row in rows)
    lines = [[label, *(cell(row) for row in rows if row["algorithm"] == name)] for name, label in labels(study).items()]
    return table(["Algorithm", *columns], lines)


def scores(study: str, metric: str) -> str:
    return by_algorithm(study, read(study, "summary", metric=metric), lambda row: percent(row["mean"]))


def gaps(study: str) -> str:
    def cell(row: Row) -> str:
        return f"{percent(row['mean_gap'], 3)} ({percent(row['reaches_bound'], 0)}%)"

    return by_algorithm(study, read(study, "optimality"), cell)


def effects(study: str, metric: str, a: str, b: str) -> str:
    lines = []
    intervals = read(study, "intervals", metric=metric, algorithm=a, minus=b)
    for test, interval in zip(read(study, "paired", metric=metric, a=a, b=b), intervals, strict=True):
        mean, low, high = (percent(interval[key], 3) for key in ("mean", "low", "high"))
        lines.append([test["group"], test["suites"], mean, f"{low} to {high}", f"{float(test['a12']):.2f}"])
    return table(["Group", "Suites", "Difference", "95% interval", "A12"], lines, 2)


def variants(study: str) -> str:
    rows = read(study, "variants", changed="true")
    return table(
        ["Choice", "Claim", "Becomes"], ([row["variant"], row["claim"], VERDICTS[row["holds"]]] for row in rows), 3
    )


MAKERS: list[Callable[..., str]] = [claims, failures, means, scores, gaps, effects, variants]
MAKERS += [verdicts, pooled, subjects, across, published, beside, spreads, adequate, savings]


def filled(marked: re.Match[str]) -> str:
    name, *arguments = marked[2].split()
    maker = next(maker for maker in MAKERS if maker.__name__ == name)
    return f"{marked[1]}\n{maker(*arguments)}\n{marked[3]}"


def keep_main_results() -> None:
    for spec in (ROOT / "experiments").glob("*.toml"):
        if spec.stem != "quick":
            kept(spec.stem, "tables/claims.csv")
            kept(spec.stem, "tables/means.csv")
    for name in PAPER_TABLES:
        for extension in ["csv", "md", "tex"]:
            kept("tse", f"tables/{name}.{extension}")
    for name in PAPER_FIGURES:
        for extension in ["pdf", "png"]:
            kept("tse", f"figures/{name}.{extension}")


def main() -> None:
    keep_main_results()
    for page in PAGES:
        old = (ROOT / page).read_text(encoding="utf-8")
        new = MARKED.sub(filled, old)
        for study, name in LINKED.findall(new):
            kept(study, name)
        if not IS_CHECKING:
            (ROOT / page).write_text(new, encoding="utf-8")
        elif new != old:
            sys.exit(f"{page} is outdated: run python3 scripts/update_docs.py")
    for path in REFERENCE.glob("*/**/*.*"):
        if path not in needed:
            if IS_CHECKING:
                sys.exit(f"No page needs {path}: run python3 scripts/update_docs.py")
            path.unlink()


if __name__ == "__main__":
    main()
