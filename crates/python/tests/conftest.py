"""These tests use the installed wheel, in an empty folder and on the data that `forerun init` writes."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

# A job in the background ignores Ctrl-C, and the tests of it would never end.
signal.signal(signal.SIGINT, signal.default_int_handler)

SCHEDULE = """
metrics = ["apxc", "apfd"]
{top}
[[subject]]
name = "schedule"
path = "{data}/schedule"
[suites.small]
method = "additive"
adequacy = "decision"
count = 12
[[algorithm]]
kind = "greedy"
[[algorithm]]
kind = "python"
name = "mine"
{entry}
"""

REPLAY = """
[[subject]]
name = "one"
history = "builds.csv"
{subject}
[[subject]]
name = "two"
history = "builds.csv"
{subject}
[suites.builds]
method = "replay"
[[algorithm]]
kind = "most-failed"
[[algorithm]]
kind = "python"
name = "mine"
"""


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def command():
    def run(*arguments, check=True):
        program = Path(sys.executable).with_name("forerun")
        return subprocess.run([program, *map(str, arguments)], capture_output=True, text=True, check=check)

    return run


@pytest.fixture(scope="session")
def data(command, tmp_path_factory):
    lab = tmp_path_factory.mktemp("lab")
    command("init", lab)
    return lab / "data"


@pytest.fixture
def spec(data):
    """Writes a study of 12 suites, with Greedy and the function `mine`."""

    def write(top="", entry="", metrics=True):
        text = SCHEDULE.format(data=data.as_posix(), top=top, entry=entry)
        Path("study.toml").write_text(text if metrics else text.replace('metrics = ["apxc", "apfd"]', ""))
        return "study.toml"

    return write


@pytest.fixture
def replay():
    """Writes a study that replays eight builds twice, with Most failed and the function `mine`."""

    def write(subject=""):
        rows = ["build,test,verdict,duration,churn"]
        for build, failing in enumerate("cc-bcbba", 1):
            for size, test in enumerate("abc", 1):
                verdict = "failed" if test == failing else "passed"
                rows.append(f"b{build},{test},{verdict},{size + build / 10},{10 * build + size**2}")
        Path("builds.csv").write_text("\n".join(rows))
        Path("replay.toml").write_text(REPLAY.format(subject=subject))
        return "replay.toml"

    return write
