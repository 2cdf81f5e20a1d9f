import abc
import functools
import html
import re
import signal
import traceback
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest

import forerun


def greedy(suite):
    return np.argsort(-suite.coverage.sum(axis=1), kind="stable")


def apfd(suite, order):
    firsts = suite.faults[order].toarray().argmax(axis=0) + 1
    return 1 - firsts.mean() / len(suite) + 1 / (2 * len(suite)) if len(firsts) else None


def rows_of(results, algorithm):
    return results.runs.filter(algorithm=algorithm).drop("algorithm").rows()


def test_a_function_gets_the_rows_and_the_report_of_a_built_in(spec):
    claim = '[[claim]]\ntext = "The same"\nkind = "alike"\nalgorithms = ["mine", "greedy"]'
    results = forerun.run(spec(entry=claim), out="out", algorithms={"mine": greedy})
    assert len(rows_of(results, "mine")) == 12
    assert rows_of(results, "mine") == rows_of(results, "greedy")
    assert results.tables["claims"]["claim"].to_list() == ["The same"]
    assert results.timings.filter(algorithm="mine")["seconds"].min() > 0
    shown = html.unescape(re.search('srcdoc="(.*?)"', results._repr_html_(), re.DOTALL)[1])
    assert shown.replace('<base href="about:srcdoc">', "") == Path("out/report.html").read_text()
    assert forerun.Results("out").runs.equals(results.runs)


@pytest.mark.parametrize("stored", ["format-1/whole", "format-2/whole", "format-2/replay", "format-3/whole"])
def test_stored_rows_open_without_their_report(stored):
    folder = Path(__file__).parents[3] / "tests/fixtures" / stored
    results = forerun.Results(folder)
    assert len(results.runs) == len(results.timings) == len((folder / "runs.csv").read_text().splitlines()) - 1
    assert results._repr_html_() is None


def test_a_suite_has_the_subjects_own_rows_and_columns(spec, data):
    suites = []
    forerun.run(spec(entry="power = [1, 2]"), algorithms={"mine": lambda suite: suites.append(suite) or greedy(suite)})
    subject = forerun.read(data / "schedule")
    rows = {test: row for row, test in enumerate(subject.tests)}
    assert {suite.settings["power"] for suite in suites} == {1, 2}
    assert len({suite.seed for suite in suites}) == 24
    for suite in suites:
        members = [rows[test] for test in suite.tests]
        assert (suite.coverage != subject.coverage[members]).nnz == 0
        assert suite.costs.tolist() == subject.costs[members].tolist()
        assert (suite.subject, suite.elements) == ("schedule", subject.elements)
        assert suite.faults is suite.build is suite.budget is suite.change is suite.features is None


def test_a_function_cannot_change_what_other_suites_get(spec):
    with pytest.raises(forerun.AlgorithmError, match="read-only"):
        forerun.run(spec(), algorithms={"mine": lambda suite: suite.coverage.data.fill(0)})


def test_a_subset_keeps_a_budget_in_the_unit_of_the_costs(spec):
    def cheapest(suite):
        assert (suite.task, suite.budget_of, suite.budget) == ("subset", "time", pytest.approx(suite.costs.sum() / 2))
        order = np.argsort(suite.costs)
        return {"subset": order[suite.costs[order].cumsum() <= suite.budget]}

    study = spec('task = "subset"\nbudget = 0.5', metrics=False)
    results = forerun.run(study, algorithms={"mine": cheapest}, metrics={"size": lambda suite, kept: len(kept)})
    assert results.runs["size"].to_list() == results.runs["kept"].to_list()
    assert results.runs.filter(algorithm="mine")["reduction"].max() <= 0.6


def test_an_order_gives_a_front(spec):
    results = forerun.run(spec('task = "front"', metrics=False), algorithms={"mine": greedy})
    assert rows_of(results, "mine") == rows_of(results, "greedy")


def test_a_metric_is_scored_claimed_and_reported_again_without_python(spec, command):
    claim = '[[claim]]\ntext = "Sooner"\nkind = "better"\nalgorithms = "greedy"\nthan = "mine"\nvalue = "lead"'
    lead = forerun.Metric(lambda suite, order: -1000 * suite.coverage[order[:1]].sum(), lower_is_better=True)
    study = spec(entry=claim)
    results = forerun.run(
        study, out="out", algorithms={"mine": lambda suite: greedy(suite)[::-1]}, metrics={"own": apfd, "lead": lead}
    )
    assert results.runs["own"].to_list() == pytest.approx(results.runs["apfd"].to_list())
    assert results.runs["lead"].max() < -1000
    assert results.tables["claims"]["holds"].to_list() == ["true"]
    command("report", "out", "--spec", study, "--out", "again")
    assert forerun.Results("again").tables["claims"].equals(results.tables["claims"])


class MostFailed:
    def __init__(self):
        self.failures, self.asked = {}, []

    def order(self, suite):
        self.asked.append(suite.build)
        assert self.asked == [f"b{build + 1}" for build in range(len(self.asked))]
        self.tests = suite.tests
        return sorted(range(len(suite)), key=lambda test: -self.failures.get(suite.tests[test], 0))

    def learn(self, results):
        assert results["test"].to_list() == self.tests
        assert sorted(results["duration"]) == [size + len(self.asked) / 10 for size in (1, 2, 3)]
        for test in results.filter(pl.col("failed"))["test"]:
            self.failures[test] = self.failures.get(test, 0) + 1


@pytest.mark.parametrize("learner", [MostFailed, MostFailed()])
def test_each_replay_has_a_fresh_learner(replay, learner):
    metrics = {"own": apfd, "time": lambda suite, order: suite.costs.min()}
    results = forerun.run(replay(), algorithms={"mine": learner}, metrics=metrics)
    assert rows_of(results, "mine") == rows_of(results, "most-failed")
    assert results.runs["own"].to_list() == pytest.approx(results.runs["apfd"].to_list())
    assert results.runs["time"].to_list() == pytest.approx((1 + results.runs["suite"] / 10).to_list())


class Unmixed:
    def __init__(self):
        self.builds = []

    def order(self, suite):
        self.builds.append(suite.build)
        assert suite.build is None or None not in self.builds
        return range(len(suite))

    def learn(self, results):
        pass


@pytest.mark.parametrize("learner", [Unmixed, Unmixed()])
def test_a_replay_does_not_inherit_from_suites_that_were_ordered_before(replay, learner):
    study = Path(replay('costs = "costs.csv"\nfaults = "faults.csv"'))
    Path("costs.csv").write_text("test,cost\na,1\nb,2\nc,3")
    Path("faults.csv").write_text("test,f,g\na,1,0\nb,0,1\nc,0,0")
    both = study.read_text().replace("[suites.builds]", '[suites.all]\nmethod = "whole"\n[suites.builds]')
    study.write_text(both.replace("most-failed", "random"))
    runs = forerun.run(study, algorithms={"mine": learner}, jobs=1).runs
    assert len(runs.filter(algorithm="mine")) == 2 * (1 + 7)


def test_features_reach_a_function_by_build_and_test(replay):
    Path("sizes.csv").write_text("test,size\nc,3\na,1")
    suites = []
    study = replay('history_features = ["churn"]\nfeatures = "sizes.csv"')
    forerun.run(study, algorithms={"mine": lambda suite: suites.append(suite) or range(3)})
    assert len(suites) == 14
    for suite in suites:
        tens = 10 * int(suite.build[1:])
        rows = {"a": (tens + 1, 1), "b": (tens + 4, None), "c": (tens + 9, 3)}
        assert suite.features.columns == ["churn", "size"]
        assert suite.features.rows() == [rows[test] for test in suite.tests]
    with pytest.raises(forerun.InputError, match="can never be features"):
        forerun.run(replay('history_features = ["duration"]'), algorithms={"mine": greedy})


# It is global, so that forerun takes `counting` for the same function whatever it holds.
count = SimpleNamespace()


def counting(suite):
    if count.calls == count.most:
        raise count.exception("enough")
    count.calls += 1
    return greedy(suite)


def counted(most=None, exception=ZeroDivisionError):
    """Greedy, which raises `exception` once it has answered `most` times."""
    count.calls, count.most, count.exception = 0, most, exception
    return counting


def calls_of(study, **options):
    forerun.run(study, algorithms={"mine": counted()}, **options)
    return count.calls


def test_rows_are_reused_only_where_the_entry_and_the_metrics_say_so(spec):
    assert [calls_of(spec()), calls_of(spec())] == [12, 12]
    study = spec(entry="reuse = true")
    assert calls_of(study) == 0
    assert calls_of(study, fresh=True) == 12
    assert [calls_of(study, metrics={"own": apfd}) for _ in range(2)] == [12, 12]
    assert calls_of(study, metrics={"own": forerun.Metric(apfd, reuse=True)}) == 0


def test_no_row_is_reused_after_an_edit_of_an_input(spec):
    study = spec(entry='reuse = true\ninputs = ["model.txt"]')
    Path("model.txt").write_text("1")
    assert [calls_of(study), calls_of(study)] == [12, 0]
    Path("model.txt").write_text("2")
    assert calls_of(study) == 12


@pytest.mark.parametrize(
    "dress",
    [
        lambda function: function,
        lambda function: lambda suite: function(suite),
        functools.cache,
        lambda function: type("Mine", (), {"order": staticmethod(function)}),
    ],
)
def test_no_row_is_reused_after_an_edit_of_the_code(spec, dress):
    study = spec(entry="reuse = true")
    first = forerun.run(study, algorithms={"mine": dress(lambda suite: greedy(suite)[::1])})
    second = forerun.run(study, algorithms={"mine": dress(lambda suite: greedy(suite)[::-1])})
    assert rows_of(first, "mine") != rows_of(second, "mine")


class Stepping:
    def __init__(self, step):
        self.step = step

    def order(self, suite):
        count.calls += 1
        return greedy(suite)[:: self.step]


def in_a_slot(step):
    return type("Slotted", (abc.ABC,), {"__slots__": ["step"], "__init__": Stepping.__init__, "order": Stepping.order})(
        step
    )


def in_a_class_array(step):
    return type("Shared", (), {"step": np.array(step), "order": Stepping.order})


def behind_a_builtin_method(step):
    look_up = {"step": step}.get
    return lambda suite: Stepping(look_up("step")).order(suite)


@pytest.mark.parametrize(
    "make", [Stepping, lambda step: Stepping(step).order, in_a_slot, in_a_class_array, behind_a_builtin_method]
)
def test_rows_are_reused_only_for_an_object_with_the_same_values(spec, make):
    study, calls = spec(entry="reuse = true"), []
    for step in [1, 1, -1]:
        count.calls = 0
        forerun.run(study, algorithms={"mine": make(step)})
        calls.append(count.calls)
    assert calls == [12, 0, 12]


def test_the_middle_of_a_large_array_counts_as_a_value(spec):
    study, calls, weights = spec(entry="reuse = true"), [], np.zeros(5000)
    for weight in [0, 0, 1]:
        count.calls, weights[2500] = 0, weight
        forerun.run(study, algorithms={"mine": lambda suite: Stepping(-1 if weights[2500] else 1).order(suite)})
        calls.append(count.calls)
    assert calls == [12, 0, 12]


def test_an_exception_comes_back_with_its_traceback_and_its_suite_and_rows_are_kept(spec):
    study = spec(entry="reuse = true")
    message = r"`mine` failed on suite \d+ of `small` on `schedule`.*ZeroDivisionError: enough"
    with pytest.raises(forerun.AlgorithmError, match=message) as raised:
        forerun.run(study, algorithms={"mine": counted(most=5)})
    assert traceback.extract_tb(raised.value.__cause__.__traceback__)[-1].line == 'raise count.exception("enough")'
    assert calls_of(study) == 7


def test_a_metric_or_a_learner_that_fails_is_named(spec, replay):
    for metric, cause in [(lambda *_: 1 / 0, "ZeroDivision"), (lambda *_: "1", "Type"), (lambda *_: -1e308, "Value")]:
        with pytest.raises(forerun.AlgorithmError, match=f"the metric `own` failed on suite .*{cause}Error"):
            forerun.run(spec(), algorithms={"mine": greedy}, metrics={"own": metric})

    class Forgetful(MostFailed):
        def learn(self, results):
            raise KeyError(results.height)

    with pytest.raises(forerun.AlgorithmError, match="KeyError: 3.*`learn`") as raised:
        forerun.run(replay(), algorithms={"mine": Forgetful})
    assert isinstance(raised.value.__cause__, KeyError)


@pytest.mark.parametrize("answer", [None, [], [0, 0], [-1], [0.5], ["t1"], np.zeros((2, 2)), {"subset": [0]}, object()])
def test_an_answer_that_is_no_order_fails_the_study(spec, answer):
    with pytest.raises(forerun.AlgorithmError, match="`mine` failed on suite"):
        forerun.run(spec(), algorithms={"mine": lambda suite: answer})


def test_ctrl_c_in_a_function_stops_it_and_the_study_resumes(spec):
    def interrupted(_):
        signal.raise_signal(signal.SIGINT)
        pytest.fail("the function went on")

    study = spec(entry="reuse = true")
    with pytest.raises(KeyboardInterrupt):
        forerun.run(study, algorithms={"mine": counted(most=5, exception=interrupted)})
    assert calls_of(study) == 7


def test_ctrl_c_stops_a_study_of_built_in_algorithms(data):
    Path("long.toml").write_text(
        f'[[subject]]\nname = "s"\npath = "{data.as_posix()}/schedule"\n[[algorithm]]\nkind = "genetic"\n'
        '[suites.all]\nmethod = "whole"\nrepetitions = 1000000'
    )

    def once_it_runs(*_):
        if Path("results/long").exists():
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.raise_signal(signal.SIGINT)

    signal.signal(signal.SIGALRM, once_it_runs)
    signal.setitimer(signal.ITIMER_REAL, 0.1, 0.1)
    with pytest.raises(KeyboardInterrupt):
        forerun.run("long.toml")
    # The next study waits for the folder, which a million runs would hold for days.
    Path("long.toml").write_text(Path("long.toml").read_text().replace("1000000", "1"))
    assert len(forerun.run("long.toml").runs) == 1


@pytest.mark.parametrize(
    ("top", "options", "message"),
    [
        ("sed = 1", {}, r"(?s)study.toml, line 3.*seed"),
        ("", {"algorithms": {}}, "this is a Python function"),
        ("", {"algorithms": {"nine": greedy}}, "unknown function `mine`"),
        ("", {"metrics": {"apfd": apfd}}, "their own `apfd`"),
        ("", {"metrics": {"seconds": apfd}}, "their own `seconds`"),
        ("", {"metrics": {"a/b": apfd}}, "cannot be named `a/b`"),
    ],
)
def test_a_bad_spec_is_refused_with_its_line(spec, top, options, message):
    with pytest.raises(forerun.SpecError, match=message):
        forerun.run(spec(top), **{"algorithms": {"mine": greedy}, **options})


def test_other_mistakes_have_their_own_types(spec):
    with pytest.raises(forerun.InputError, match="neither a function"):
        forerun.run(spec(), algorithms={"mine": "greedy"})
    with pytest.raises(forerun.InputError, match="`metrics` is a list"):
        forerun.run(spec(), metrics=[apfd])
    with pytest.raises(forerun.InputError, match="missing.toml"):
        forerun.run("missing.toml")
    Path("file").touch()
    with pytest.raises(forerun.FolderError):
        forerun.run(spec(), out="file", algorithms={"mine": greedy})
    with pytest.raises(forerun.FolderError, match="no finished results"):
        forerun.Results(".")
