"""Times each contender with pytest-benchmark, and prints the ratios at the end."""

import time

import pytest

from tests.benchmarks import report

ROUND_SECONDS = 0.004  # a quick call is repeated until a round takes this long
BUDGET_SECONDS = 0.12  # for all the rounds of one contender, within the bounds below


@pytest.fixture
def run_benchmark(benchmark):
    """Time one library in one cell. Its best round counts, as noise only ever adds time."""

    def run_benchmark(cell, library, call, min_rounds=3):
        start = time.perf_counter()
        call()
        elapsed_seconds = time.perf_counter() - start
        iterations = max(1, int(ROUND_SECONDS / elapsed_seconds))
        rounds = max(min_rounds, int(BUDGET_SECONDS / (elapsed_seconds * iterations)))
        benchmark.group = str(cell)
        if elapsed_seconds > 20:
            report.TIMES[cell][library] = elapsed_seconds
            return
        benchmark.pedantic(call, rounds=rounds, iterations=iterations)
        report.TIMES[cell][library] = benchmark.stats.stats.min

    return run_benchmark


def pytest_terminal_summary(terminalreporter):
    for line in report.lines():
        terminalreporter.write_line(line)
