"""The nonlinear sets of the NIST/ITL Statistical Reference Datasets, kept outside."""

import math
import re
from types import SimpleNamespace

import pytest

from tests.support import ROOT

DIRECTORY = ROOT.parent / "shared" / "nist_nonlinear"
CURVES = {
    "Bennett5": "b1 * (b2 + x)^(-1 / b3)",
    "BoxBOD": "b1 * (1 - exp(-b2 * x))",
    "Chwirut2": "exp(-b1 * x) / (b2 + b3 * x)",
    "ENSO": "b1 + b2 * cos(2 * pi * x / 12) + b3 * sin(2 * pi * x / 12)"
    " + b5 * cos(2 * pi * x / b4) + b6 * sin(2 * pi * x / b4)"
    " + b8 * cos(2 * pi * x / b7) + b9 * sin(2 * pi * x / b7)",
    "Eckerle4": "b1 / b2 * exp(-0.5 * ((x - b3) / b2)^2)",
    "Gauss1": "b1 * exp(-b2 * x) + b3 * exp(-(x - b4)^2 / b5^2) + b6 * exp(-(x - b7)^2 / b8^2)",
    "Kirby2": "(b1 + b2 * x + b3 * x^2) / (1 + b4 * x + b5 * x^2)",
    "Lanczos3": "b1 * exp(-b2 * x) + b3 * exp(-b4 * x) + b5 * exp(-b6 * x)",
    "MGH09": "b1 * (x^2 + x * b2) / (x^2 + x * b3 + b4)",
    "MGH10": "b1 * exp(b2 / (x + b3))",
    "Misra1a": "b1 * (1 - exp(-b2 * x))",
    "Nelson": "b1 - b2 * x0 * exp(-b3 * x1)",
    "Rat43": "b1 / (1 + exp(b2 - b3 * x))^(1 / b4)",
    "Roszman1": "b1 - b2 * x - atan(b3 / (x - b4)) / pi",
}


def read_dataset(name):
    path = DIRECTORY / f"{name}.dat"
    if not path.exists():
        pytest.skip("the NIST data sets are not in ../shared/nist_nonlinear")
    text = path.read_text()
    table = re.findall(r"^\s+(b\d+)\s+=\s+(\S+)\s+(\S+)\s+(\S+)\s+(\S+)\s*$", text, re.M)
    names, first, second, parameters, errors = zip(*table)
    rows = [list(map(float, line.split())) for line in text.splitlines()[60:] if line.strip()]
    return SimpleNamespace(
        x=[row[1:] for row in rows],
        y=[math.log(row[0]) if name == "Nelson" else row[0] for row in rows],
        starts=[dict(zip(names, map(float, start))) for start in (first, second)],
        parameters=parameters,
        standard_errors=errors,
    )


def compile_with_math(name):
    """The curve as a user of ``math`` would write it, so that derivatives cannot pass."""
    code = compile(CURVES[name].replace("^", "**"), name, "eval")

    def curve(x, **parameters):
        columns = {"x0": x[0], "x1": x[1]} if isinstance(x, tuple) else {"x": x}
        return math.fsum([eval(code, vars(math).copy(), columns | parameters)])

    return curve
