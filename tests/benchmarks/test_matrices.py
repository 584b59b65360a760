"""Each matrix operation beside its peers. FULL=1 adds the cells where mpmath takes minutes."""

import os
from functools import lru_cache

import pytest

from tests.benchmarks.peers import BASIC, OTHERS, SPECTRAL, create_library_calls
from tests.benchmarks.report import Operation

SIZES = {
    "float": [2, 3, 4, 8, 16, 32, 64, 200],
    "int": [2, 3, 4, 8, 16, 32, 64],
    "Fraction": [2, 3, 4, 8, 16, 32],
}
calls = lru_cache(maxsize=1)(create_library_calls)


def is_worth_timing(cell, library):
    if library == "sympy.Matrix":
        return cell.size <= 16
    if library == "DomainMatrix" and cell.entries == "float" and cell.size > 64:
        return cell.name == "transpose"  # its floats are mpmath's: far behind pymatrix's
    if library == "mpmath" and cell.name in SPECTRAL and cell.size > 32:
        return bool(os.environ.get("FULL")) and (cell.name != "eigen" or cell.size <= 64)
    return True


def generate_cases():
    for entries, sizes in SIZES.items():
        for name in BASIC + SPECTRAL + OTHERS:
            libraries = list(create_library_calls(name, entries, 2))
            for size in [8, 16, 32] if name in OTHERS else sizes:
                cell = Operation(name, entries, size, name in BASIC)
                for library in libraries:
                    if is_worth_timing(cell, library):
                        yield pytest.param(cell, library, id=f"{entries}-{name}-{size}-{library}")


@pytest.mark.parametrize(("cell", "library"), list(generate_cases()))
def test_operation(run_benchmark, cell, library):
    run_benchmark(cell, library, calls(cell.name, cell.entries, cell.size)[library])
