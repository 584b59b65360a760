"""Seeded inputs, independent answers and a finite field, shared by the tests."""

import ast
import json
import os
import random
import sys
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import numpy as np
from sympy import QQ
from sympy.polys.matrices import DomainMatrix

ROOT = Path(__file__).parent.parent
EPSILON = 2.0**-52
HARD_CASES = json.loads((ROOT / "tests" / "hard_cases.json").read_text())


def generators(count):
    """Seeded generators. ROUNDS=10 in the environment gives ten times as many."""
    return map(random.Random, range(count * int(os.environ.get("ROUNDS", "1"))))


def floats(rng, height, width):
    return [[rng.uniform(-1, 1) for _ in range(width)] for _ in range(height)]


def complexes(rng, height, width):
    return (
        np.array(floats(rng, height, width)) + 1j * np.array(floats(rng, height, width))
    ).tolist()


def integers(rng, height, width, largest=9):
    return [[rng.randint(-largest, largest) for _ in range(width)] for _ in range(height)]


def fractions(rng, height, width):
    return [
        [Fraction(entry, rng.randint(1, 9)) for entry in row]
        for row in integers(rng, height, width)
    ]


def times(left, right):
    return [[sum(a * b for a, b in zip(row, column)) for column in zip(*right)] for row in left]


def low_rank(rng, height, width, rank, entries=floats):
    if rank == 0:
        return [[entry * 0 for entry in row] for row in entries(rng, height, width)]
    return times(entries(rng, height, rank), entries(rng, rank, width))


def rescaled(rng, rows, power=12):
    down = [10 ** rng.uniform(-power, power) for _ in rows]
    across = [10 ** rng.uniform(-power, power) for _ in rows[0]]
    return [[entry * a * b for entry, b in zip(row, across)] for row, a in zip(rows, down)]


def shuffled(rng, rows):
    order = rng.sample(range(len(rows[0])), len(rows[0]))
    return [[row[index] for index in order] for row in rng.sample(rows, len(rows))]


def hilbert(size):
    return [[1 / (row + column + 1) for column in range(size)] for row in range(size)]


def true_inverse(rows):
    """SymPy's exact inverse of the very floats given, rounded once."""
    exact = DomainMatrix.from_list([[QQ(*x.as_integer_ratio()) for x in row] for row in rows], QQ)
    scale, whole = exact.clear_denoms(convert=True)
    numerators, denominator = whole.inv_den()
    return [
        [int(x) * int(scale.element) / int(denominator) for x in row]
        for row in numerators.to_list()
    ]


def assert_near(found, expected, tolerance):
    """Within ``tolerance`` times the largest expected entry."""
    found, expected = np.array(found, dtype=complex), np.array(expected, dtype=complex)
    assert found.shape == expected.shape
    assert np.abs(found - expected).max() <= tolerance * np.abs(expected).max()


def assert_is_inverse(found, rows, tolerance):
    """Each entry within ``tolerance`` of its own scale, which does not depend on units.

    Relative changes in the entries of A move those of its inverse X by up to |X| |A| |X|.
    """
    expected = np.array(true_inverse(rows))
    assert_near(found, expected, tolerance)
    scale = abs(expected) @ abs(np.array(rows)) @ abs(expected)
    assert (abs(np.array(found) - expected) <= tolerance * scale)[expected != 0].all(), rows


@dataclass(frozen=True)
class Mod7:
    """The field with seven elements. It has + - * / and ==, and does not mix with ints."""

    value: int

    def __add__(self, other):
        return Mod7((self.value + other.value) % 7)

    def __sub__(self, other):
        return Mod7((self.value - other.value) % 7)

    def __mul__(self, other):
        return Mod7(self.value * other.value % 7) if isinstance(other, Mod7) else NotImplemented

    def __truediv__(self, other):
        return Mod7(self.value * pow(other.value, -1, 7) % 7)


def collect_calls(function):
    """Return the file and name of each library function that ``function`` calls, in order."""
    calls = {}

    def record_call(frame, event, _):
        package, code = frame.f_globals.get("__name__", "").split(".")[0], frame.f_code
        if event == "call" and package in ("matrices", "regression") and code.co_name[0] != "<":
            calls[code.co_filename, code.co_qualname] = None

    sys.setprofile(record_call)
    try:
        function()
    finally:
        sys.setprofile(None)
    return [(Path(os.path.relpath(path, ROOT)).as_posix(), name) for path, name in calls]


def build_import_graph(package):
    """Map each module to those that it imports anywhere, including lazy and type-only imports."""
    paths = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts): path
        for path in (ROOT / package).rglob("*.py")
    }

    def find_imports(path):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                for alias in node.names:
                    name = f"{node.module}.{alias.name}"
                    candidates = [name, f"{name}.__init__", f"{node.module}.__init__"]
                    yield next((module for module in candidates if module in paths), node.module)

    return {module: set(find_imports(path)) for module, path in paths.items()}
