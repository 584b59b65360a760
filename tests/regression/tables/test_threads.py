"""Reading from several threads leaves the settings of the process as they were."""

import csv
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.regression.tables.support import create_workbook, read_text

ROWS = [["x", "y"], *([index, index * index % 17] for index in range(300))]
TEXT = "".join(f'{x},"{y}"\n' for x, y in ROWS)


@pytest.mark.parametrize("data", [TEXT, create_workbook(Data=ROWS)], ids=["text", "workbook"])
def test_concurrent_reads_keep_warning_filters_and_field_limit(data):
    read_text(data, ["x", "y"])  # an import may add filters
    expected = list(warnings.filters), csv.field_size_limit()
    switch_interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            tables = list(pool.map(read_text, [data] * 24, [["x", "y"]] * 24))
    finally:
        sys.setswitchinterval(switch_interval)
    assert (warnings.filters, csv.field_size_limit()) == expected
    assert all(table["x"] == list(range(300)) for table in tables)
