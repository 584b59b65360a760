"""The command as a process: its terminal, its streams, its signals and the files it leaves."""

import os
import pty
import signal
import subprocess
import sys
import time

import pytest

from regression import LinearRegression
from regression.__main__ import main
from tests.support import ROOT

COMMAND = [sys.executable, "-m", "regression"]
FIT = ["fit", "data.csv", "--x", "x", "--y", "y", "--save", "model.json"]
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(ROOT)}
# A fit whose solve takes a while, and whose save can be made to stall.
SLOW = """
import sys, time
from regression import LinearRegression, __main__
from regression.cli import progress
progress._TICK_SECONDS = 0.01
name, seconds = sys.argv[1:3]
method = getattr(LinearRegression, name)
setattr(LinearRegression, name, lambda *arguments: time.sleep(float(seconds)) or method(*arguments))
sys.exit(__main__.main(sys.argv[3:]))
"""


@pytest.fixture(autouse=True)
def directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data.csv").write_text("x,y\n1,12\n2,13\n3,17\n4,18\n")
    (tmp_path / "model.json").write_text("earlier")
    return tmp_path


def is_untouched(directory):
    names = sorted(file.name for file in directory.iterdir())
    return (
        names == ["data.csv", "model.json"] and (directory / "model.json").read_text() == "earlier"
    )


def test_progress_stays_on_the_terminal_through_the_solve():
    terminal, other_end = pty.openpty()
    done = subprocess.run(
        [sys.executable, "-c", SLOW, "summary", "0.3", "fit", "-", "--x", "x", "--y", "y"],
        input=b"x,y\n1,3\n2,5\n",
        stdout=subprocess.PIPE,
        stderr=other_end,
        env=ENVIRONMENT,
    )
    os.close(other_end)
    *_, last, wiped, _ = os.read(terminal, 10_000).split(b"\r")
    os.close(terminal)
    assert done.stdout.startswith(b"y = 1 + 2 * x")
    assert last.startswith(b"solving for 2 rows, ")
    assert wiped == b" " * len(last)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT])
def test_a_terminated_run_leaves_the_earlier_model_and_no_hidden_file(directory, number):
    with subprocess.Popen(
        [sys.executable, "-c", SLOW, "save", "60", *FIT],
        stderr=subprocess.PIPE,
        env=ENVIRONMENT,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),  # the tests may run under nohup
    ) as process:
        while not list(directory.glob(".*")) and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(number)
        assert (process.wait(), process.stderr.read()) == (128 + number, b"")
    assert is_untouched(directory)


@pytest.mark.parametrize(
    ("redirection", "message"),
    [(">&-", "error: standard output is closed\n"), (">&- 2>&-", ""), ("", "")],
)
def test_a_closed_standard_output_gives_no_traceback(directory, redirection, message):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(
        ["sh", "-c", f'"$@" {redirection}', "sh", *COMMAND, *FIT],
        stdout=writing,
        stderr=subprocess.PIPE,
        text=True,
        env=ENVIRONMENT,
    )
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, message)
    assert is_untouched(directory)


@pytest.mark.skipif(sys.platform != "linux", reason="open files are read from /proc")
def test_no_file_is_open_while_it_is_replaced(directory, monkeypatch):
    """Windows refuses that."""
    replace, replaced = os.replace, []

    def as_on_windows(source, target):
        held = {
            os.path.realpath(f"/proc/self/fd/{number}") for number in os.listdir("/proc/self/fd")
        }
        assert held.isdisjoint({source, target})
        replaced.append(os.path.basename(target))
        replace(source, target)

    monkeypatch.setattr(os, "replace", as_on_windows)
    assert main([*FIT, "--plot", "fit.svg"]) == 0
    assert main(["predict", "model.json", "data.csv", "--output", "out.csv"]) == 0
    assert {"model.json", "fit.svg", "out.csv"} <= set(replaced)


def test_a_replaced_file_keeps_its_permissions_and_may_have_a_long_name(directory):
    (directory / "model.json").chmod(0o600)
    assert main(FIT) == 0
    assert (directory / "model.json").stat().st_mode & 0o777 == 0o600
    LinearRegression().fit([1, 2], [3, 5]).save(path := directory / ("m" * 250 + ".json"))
    assert path.stat().st_size
