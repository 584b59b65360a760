"""A log-log calibration in the command: raw readings in, and back-transformed values out."""

import math

import pytest

import regression
from tests.regression.support import parse_rows

TABLE = "Dose,Signal\n1,0.101\n2,0.198\n4,0.404\n8,0.79\n16,1.61\n"


@pytest.fixture
def model(run_command):
    run_command('fit data.csv "log(signal) ~ log(dose)" --save model.json')
    return regression.load("model.json")


def test_inverse_prediction_takes_raw_or_transformed_readings(run_command, model):
    expected = model.inverse_predict(math.log(0.5)).x
    for arguments, table in (
        ("data.csv", "signal\n0.5\n0\n"),
        ("data.csv", f"log(signal)\n{math.log(0.5)}\nn/a\n"),
        ("--original-scale --at 0.5 0", ""),
    ):
        _, row, invalid = parse_rows(
            run_command(f"predict model.json --inverse {arguments}", table)
        )
        assert (float(row[1]), invalid[1]) == (pytest.approx(expected), "")
    error = run_command("predict model.json --inverse data.csv", "signl\n0.5\n", status=1)
    assert "there is no column 'signal'" in error


def test_original_scale_says_that_it_is_back_transformed(run_command, model):
    header, row = parse_rows(run_command("predict model.json --at 5 --original-scale"))
    expected = map(math.exp, [model.predict(5), *model.prediction_interval(5)])
    assert (header[1], list(map(float, row[1:4]))) == ("signal", pytest.approx(list(expected)))
    assert row[4] == "back-transformed from log(signal), not the mean"


def test_dot_stands_for_the_other_columns_of_the_table(run_command):
    assert run_command('fit data.csv "signal ~ ."') == run_command('fit data.csv "signal ~ Dose"')
