"""Long tables are read in bulk, with the values and the exact sums that single cells give."""

import io
import json
from decimal import Decimal
from fractions import Fraction

import pytest

from matrices.exact_sums import as_integers
from regression import LinearRegression, TableReader, read_table
from regression.__main__ import main
from regression.data.fixed_point import parse_decimals
from regression.data.precision import count_rounded_digits
from regression.tables import text
from tests.support import generators

FORMATS = ["{:.2f}", "{:.0f}", "{:g}", "{!r}", "{:.3e}", "{:.13f}"]


def generate_cells(rng, count):
    pattern, scale = rng.choice(FORMATS), 10.0 ** rng.randint(0, 12)
    return [pattern.format(rng.gauss(0, scale)) for _ in range(count)]


def test_decimal_cells_become_exact_integers():
    for rng in generators(300):
        cells = generate_cells(rng, 30)
        values = parse_decimals("\n".join(cells))
        assert list(values) == list(map(Decimal, cells))
        ratios = [as_integers(list(values))]
        if not isinstance(values, list):
            ratios.append((values.integers, 10**values.decimal_count))
            assert count_rounded_digits(list(values)) == 0
        for integers, scale in ratios:
            assert [Fraction(value, scale) for value in integers] == list(map(Fraction, cells))


@pytest.mark.parametrize(("delimiter", "mark", "end"), [(",", ".", "\n"), (";", ",", "\r\n")])
def test_irregular_lines_among_regular_blocks(delimiter, mark, end, monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(text, "_BLOCK_LENGTH", 700)
    for rng in generators(6):
        x, y = generate_cells(rng, 900), [f"{rng.uniform(1, 9):.2f}" for _ in range(900)]
        lines = [f"S{row}|{a}|{b}" for row, (a, b) in enumerate(zip(x, y))]
        for extra in "", "# a note|1|2", "S|NA|0", "S|0|":
            lines.insert(rng.randrange(300, 890), extra)
        lines = ["id|x|y", *lines, f"Total|{sum(map(Decimal, x)):f}|{sum(map(Decimal, y))}"]
        content = (end.join(lines) + end).replace(".", mark).replace("|", delimiter).encode()
        expected = {"x": list(map(Decimal, x)), "y": list(map(Decimal, y))}
        table = read_table(io.BytesIO(content), ["x", "y"])
        assert (table, table.skipped) == (expected, 4)
        assert all(type(chunk["y"]) is list for chunk in TableReader(io.BytesIO(content), ["y"]))
        (path := tmp_path / "data.csv").write_bytes(content)
        assert main(["fit", str(path), "y ~ x", "--json"]) == 0
        parameters = json.loads(capsys.readouterr().out)["parameters"]
        assert parameters == LinearRegression().fit(*expected.values()).parameters
