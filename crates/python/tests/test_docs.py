"""The code of the manual and of the example, as a reader would run it."""

import os
import random
import re
import runpy
from pathlib import Path

import forerun

CHECKOUT = Path(__file__).parents[3]


def run_code_of(page):
    blocks = re.findall(r"^```python\n(.*?)^```", (CHECKOUT / "docs" / page).read_text(encoding="utf-8"), re.M | re.S)
    names = {}
    for block in blocks:
        exec(block, names)
    return names


def test_the_tutorial_gives_what_it_says(command, capfd):
    command("init", "lab")
    os.chdir("lab")
    results = run_code_of("tutorial.md")["results"]
    assert len(results.runs) == 800
    assert "Reused 800 of 800 runs" in capfd.readouterr().err
    assert results.tables["claims"]["holds"].to_list() == ["true"]
    page = (CHECKOUT / "docs/tutorial.md").read_text(encoding="utf-8")
    included = re.findall(r"\{(results/[^}]*)\}", page)
    assert len(included) == 2
    assert all(Path(path).exists() for path in included)


def test_the_example_of_orders_gives_what_it_says(data):
    Path("data").symlink_to(data)
    assert run_code_of("ordering.md")["own_order"] == ["b", "a"]


def test_the_ranker_learns_which_feature_foretells_a_failure():
    chance, rows = random.Random(1), ["build,test,verdict,duration,churn,noise"]
    for build in range(60):
        churns = [chance.random() for _ in range(20)]
        for test, churn in enumerate(churns):
            rows.append(f"{build},t{test},{'failed' if churn > 0.8 else 'passed'},1,{churn},{chance.random()}")
    Path("builds.csv").write_text("\n".join(rows))
    Path("study.toml").write_text(
        '[[subject]]\nname = "made-up"\nhistory = "builds.csv"\nhistory_features = ["churn", "noise"]\n'
        '[suites.builds]\nmethod = "replay"\nskip = 30\n'
        '[[algorithm]]\nkind = "oracle"\n[[algorithm]]\nkind = "python"\nname = "lightgbm"\ntraining_rows = 600'
    )
    ranker = runpy.run_path(CHECKOUT / "examples/ranker.py")["Ranker"]
    runs = forerun.run("study.toml", algorithms={"lightgbm": ranker}).runs
    best, learned = (runs.filter(algorithm=name)["apfd"].mean() for name in ["oracle", "lightgbm"])
    assert learned > best - 0.01 > 0.8
