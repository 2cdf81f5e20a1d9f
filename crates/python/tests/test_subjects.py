import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from scipy import sparse

import forerun

COVERAGE = [[1, 0, 0, 0], [1, 1, 1, 0], [0, 0, 0, 1]]


def test_a_folder_gives_the_orders_subsets_and_scores_of_the_command(data, command):
    folder = data / "sed"
    files = [folder, "--costs", folder / "costs.csv.gz", "--criterion", "decision"]
    subject = forerun.read(folder, criterion="decision")
    assert subject.coverage.shape == (360, len(subject.elements))
    assert len(subject.costs) == subject.faults.shape[0] == len(subject.tests)

    names = forerun.order(subject, "additional", ties="random", seed=7)
    printed = command("order", *files, "--algorithm", "additional", "--set", "ties=random", "--seed", 7).stdout
    assert names == printed.splitlines()
    assert forerun.reduce(subject, "hgs") == command("reduce", *files, "--algorithm", "hgs").stdout.splitlines()
    Path("order.txt").write_text(printed)
    scored = command("score", *files, "--faults", folder / "faults.csv.gz", "--order", "order.txt", "--json")
    assert forerun.score(subject, names) == json.loads(scored.stdout)


def test_severities_weigh_apfdc():
    Path("faults.csv").write_text("test,slight,grave\na,1,0\nb,0,1\n")
    Path("costs.csv").write_text("test,cost\na,1\nb,3\n")
    Path("severities.csv").write_text("fault,severity\nslight,1\ngrave,9\n")
    subject = forerun.read(costs="costs.csv", faults="faults.csv", severities="severities.csv")
    assert forerun.score(subject, ["a", "b"])["apfdc"] == 17 / 40
    for severities, apfdc in [(subject.severities, 17 / 40), (None, 5 / 8)]:
        arrays = forerun.Subject(costs=subject.costs, faults=subject.faults, severities=severities)
        assert forerun.score(arrays, ["0", "1"])["apfdc"] == apfdc
    with pytest.raises(forerun.InputError, match="no faults to weigh"):
        forerun.read(costs="costs.csv", severities="severities.csv")


@pytest.mark.parametrize(
    "form",
    [
        list,
        np.array,
        lambda rows: np.asfortranarray(rows, dtype=bool),
        lambda rows: 2.5 * np.array(rows),
        sparse.csr_matrix,
        sparse.csc_array,
        sparse.coo_array,
        lambda rows: pl.DataFrame(rows, orient="row"),
        # It has a stored zero, a repeated cell and a row that is not sorted.
        lambda _: sparse.csr_array(([1, 0, 1, 1, 1, 1, 1], [0, 3, 2, 0, 1, 2, 3], [0, 2, 6, 7])),
    ],
)
def test_every_form_of_a_matrix_gives_one_subject(form):
    subject = forerun.Subject(coverage=form(COVERAGE), costs=pl.Series([1, 2, 3]), tests=np.array(["a", "b", "c"]))
    assert subject.coverage.toarray().tolist() == COVERAGE
    assert subject.costs.tolist() == [1, 2, 3]
    assert forerun.order(subject, "additional") == ["b", "c", "a"]


def test_a_subset_is_scored_as_one_and_as_the_start_of_an_order():
    subject = forerun.Subject(COVERAGE, faults=[[1, 0], [0, 1], [0, 0]])
    assert forerun.reduce(subject, budget=0.4) == ["1"]
    kept = forerun.reduce(subject)
    assert kept == ["1", "2"]
    assert forerun.score(subject, kept) == pytest.approx(
        {
            "apxc": 0.75,
            "apfd": 0.5,
            "kept": 2,
            "reduction": 1 / 3,
            "time-saved": 1 / 3,
            "coverage": 1,
            "fault-loss": 0.5,
        }
    )


def labelled(values, index):
    """It has the rows' labels where a value of pandas has them."""
    return type("Labelled", (list,), {"index": list(index)})(values)


def test_labels_that_agree_or_say_nothing_are_accepted():
    subject = forerun.Subject(labelled(COVERAGE, "abc"), costs=labelled([1, 2, 3], range(3)), tests=["a", "b", "c"])
    assert forerun.order(subject, "quickest") == ["a", "b", "c"]


def outside():
    matrix = sparse.csr_array(COVERAGE)
    matrix.indices[0] = -1
    return matrix


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "no test"),
        ({"coverage": [1, 0]}, r"shape \(2,\)"),
        ({"coverage": [[1], [1, 0]]}, "one length"),
        ({"coverage": [["1"]]}, "no numbers"),
        ({"coverage": np.array([[1, None]])}, "no numbers"),
        ({"costs": [0, 0]}, "all 0"),
        ({"faults": [[1]], "severities": [0]}, "all 0"),
        ({"coverage": np.ma.masked_equal(COVERAGE, 1)}, "masked"),
        ({"coverage": [[np.nan]]}, "cell nan"),
        ({"coverage": sparse.csr_array([[-1]])}, "cell -1"),
        ({"coverage": outside()}, "an index is outside"),
        ({"coverage": sparse.csr_array((1, 2**40))}, "past the limit"),
        ({"coverage": COVERAGE, "faults": [[1]]}, "`faults` has 1 row for 3 tests"),
        ({"coverage": COVERAGE, "tests": ["a", "b"]}, "`coverage` has 3 rows for 2 tests"),
        ({"coverage": COVERAGE, "tests": ["a", "b", "a"]}, "`a` is repeated"),
        ({"coverage": labelled(COVERAGE, "abc"), "costs": labelled([1, 2, 3], "cba")}, "one order"),
        ({"costs": labelled([1, 2], "ba"), "tests": ["a", "b"]}, "one order"),
        ({"coverage": pl.DataFrame({"test": [1, 2], "x": [1, 0]})}, "a column `test`"),
        ({"coverage": COVERAGE, "costs": [1, 2]}, "2 values for 3 tests"),
        ({"coverage": COVERAGE, "costs": [[1, 2, 3]]}, "shape"),
        ({"coverage": COVERAGE, "costs": [1, np.nan, 2]}, r"`costs\[1\]` is NaN"),
        ({"coverage": COVERAGE, "costs": pl.Series([1, None, 2])}, r"`costs\[1\]` is NaN"),
        ({"coverage": COVERAGE, "costs": [1, 2, np.inf]}, r"`costs\[2\]` is inf"),
        ({"coverage": COVERAGE, "costs": [-1, 2, 3]}, r"`costs\[0\]` is -1"),
        ({"coverage": COVERAGE, "severities": [1]}, "no faults to weigh"),
        ({"faults": COVERAGE, "severities": [1, 2, 3]}, "3 values for 4 faults"),
        ({"faults": COVERAGE, "severities": [1, 2, 3, np.nan]}, r"`severities\[3\]` is NaN"),
    ],
)
def test_bad_arrays_are_refused(arguments, message):
    with pytest.raises(forerun.InputError, match=message):
        forerun.Subject(**arguments)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda subject: forerun.order(subject, "aditional"), "additional"),
        (lambda subject: forerun.order(subject, "greedy", tie="random"), "ties"),
        (lambda subject: forerun.order(subject, "genetic", mutation=np.nan), "finite"),
        (lambda subject: forerun.order(subject, "decay"), "needs earlier builds"),
        (lambda subject: forerun.order(subject, sorted), "forerun.run"),
        (lambda subject: forerun.order(subject, seed=-1), "seed"),
        (lambda subject: forerun.order(COVERAGE), "no subject"),
        (lambda subject: forerun.reduce(subject, budget=np.nan), "share from 0 to 1"),
        (lambda subject: forerun.reduce(subject, budget="5%"), "share from 0 to 1"),
        (lambda subject: forerun.reduce(subject, budget_of="test"), "tests"),
        (lambda subject: forerun.score(subject, ["0", "x"]), "`x` is not a known test"),
        (lambda subject: forerun.score(subject, ["0", "0"]), "`0` is repeated"),
        (lambda _: forerun.score(forerun.Subject(COVERAGE, tests=["1", "2", "3"]), np.array([1])), "the number 1"),
        (lambda subject: forerun.read("missing.csv"), "missing.csv: cannot be read"),
        (lambda subject: forerun.read(), "name a file"),
    ],
)
def test_bad_arguments_are_refused(call, message):
    with pytest.raises(forerun.InputError, match=message):
        call(forerun.Subject(COVERAGE))


def test_repeated_cells_stay_covered_and_costs_cannot_be_written():
    cells = sparse.coo_array((np.ones(256, dtype=np.uint8), ([0] * 256, [0] * 256)), shape=(1, 1))
    subject = forerun.Subject(cells, costs=[1.0])
    assert subject.coverage.nnz == 1
    with pytest.raises(ValueError, match="read-only"):
        subject.costs[0] = 5


def test_numbers_that_are_held_as_objects_are_numbers():
    subject = forerun.Subject(np.array([[True, 0], [1, 2.5]], dtype=object), costs=np.array([1, 9], dtype=object))
    assert subject.coverage.toarray().tolist() == [[1, 0], [1, 1]]
    assert forerun.order(subject, "quickest") == ["0", "1"]
