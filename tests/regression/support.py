"""Seeded data and independent solutions for the tests of ``regression``."""

import csv
import io
import random
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import sympy
from sympy.polys.matrices import DomainMatrix

from tests.support import ROOT, floats

FIXTURES = Path(__file__).parent / "storage" / "fixtures"


def generate_noise(row_count, amplitude):
    """Return a deterministic pseudorandom sequence in [-amplitude, amplitude]."""
    return [amplitude * ((i * i * 37 + i * 11) % 101 - 50) / 50 for i in range(row_count)]


def run_python(code):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout


def parse_rows(text):
    return list(csv.reader(io.StringIO(text)))


def generate_linear_data(rng, rows, width):
    x = floats(rng, rows, width)
    return x, [1 + sum(row) + rng.gauss(0, 0.5) for row in x]


def solve_exactly(design, y):
    """The normal equations, solved exactly by SymPy."""
    a, b = (
        DomainMatrix.from_list(
            [[Fraction(value).as_integer_ratio() for value in row] for row in part], sympy.QQ
        )
        for part in (design, zip(y))
    )
    solution = (a.transpose() * a).lu_solve(a.transpose() * b)
    return [
        Fraction(int(value.numerator), int(value.denominator)) for [value] in solution.to_list()
    ]


def generate_table(count=60, levels="bca", seed=0):
    rng = random.Random(seed)
    data = {
        "x": [rng.uniform(1, 9) for _ in range(count)],
        "z": [rng.randrange(1, 20) for _ in range(count)],
        "g": [levels[row * len(levels) // count] for row in range(count)],
        "h": [row % 2 == 0 for row in range(count)],
    }
    return data | {"y": [x + rng.uniform(1, 3) for x in data["x"]]}


def select_rows(data, rows):
    return {name: [column[row] for row in rows] for name, column in data.items()}


DATA = generate_table()
