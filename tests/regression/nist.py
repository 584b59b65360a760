"""The linear regression sets of the NIST/ITL Statistical Reference Datasets, kept outside."""

import math
import re
from decimal import Decimal
from types import SimpleNamespace

import pytest

from tests.support import ROOT

DIRECTORY = ROOT.parent / "shared" / "nist"
DEGREES = {
    "Filip": 10,
    "Longley": 1,
    "NoInt1": 1,
    "Norris": 1,
    "Pontius": 2,
    "Wampler1": 5,
    "Wampler4": 5,
}


def read_dataset(name):
    path = DIRECTORY / f"{name}.dat"
    if not path.exists():
        pytest.skip("the NIST data sets are not in ../shared/nist")
    text = path.read_text()
    certified = re.findall(r"^\s+B\d+\s+(\S+)\s+(\S+)\s*$", text, re.M)
    return SimpleNamespace(
        rows=[line.split() for line in text.splitlines()[60:] if line.strip()],  # y comes first
        parameters=[value for value, _ in certified],
        standard_errors=[error for _, error in certified],
        residual_standard_error=re.search(r"Standard Deviation +([\d.]\S*)", text)[1],
        r_squared=re.search(r"R-Squared\s+(\S+)", text)[1],
    )


def count_digits(found, certified):
    """The log relative error of the worst value, as NIST defines it, up to 15."""
    errors = [
        abs(Decimal(a) - Decimal(b)) / (abs(Decimal(b)) or 1)
        for a, b in zip(found, certified, strict=True)
    ]
    return -math.log10(max(*errors, Decimal("1e-15")))
