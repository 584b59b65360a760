"""A second pass over the table after the fit, for robust standard errors and residuals."""

import csv
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, repeat
from typing import cast

from matrices.figures import IMAGE_EXTENSIONS
from regression.cli.progress import Progress
from regression.cli.spreadsheet import create_header, escape_cells
from regression.cli.table_fit import TableFit
from regression.data.frame import ModelFrame
from regression.errors import UndefinedError
from regression.inference.diagnostics import Diagnostics, diagnose_rows
from regression.inference.influence import compute_influence
from regression.inference.linear_result import LinearResult
from regression.inference.robust import Robust
from regression.plot.influence import draw_diagnostics

_ADDED_NAMES = ["line", "fitted", "residual", "leverage", "studentized residual", "Cook's distance"]


class SecondPass:
    def __init__(self, fit: TableFit, options: Namespace, progress: Progress) -> None:
        self._fit, self._options, self._progress = fit, options, progress
        self._result = fit.result

    def _read_frames(self) -> Iterator[tuple[list[list[str]], ModelFrame]]:
        """Yield the cells of the fitted rows, and a frame whose row indices are line numbers."""
        for records, chunk, _ in self._fit.reader.read_batches():
            if records:
                self._progress.status = f"read {records[-1][0]:,} lines again"
                frame = self._result.read_frame(
                    *self._fit.split_chunk(chunk), self._fit.get_weights(chunk)
                )
                records = [records[row] for row in frame.row_indices]
                lines = [line for line, _ in records]
                yield [cells for _, cells in records], frame._replace(row_indices=lines)

    def compute_robust_errors(self) -> Robust:
        frames, options = (frame for _, frame in self._read_frames()), self._options
        try:
            return Robust(cast(LinearResult, self._result), frames, options.robust, options.lags)
        except UndefinedError as error:
            raise UndefinedError(str(error).replace("since row", "since line")) from None

    def write_residuals(self, path: str) -> None:
        if path.lower().endswith(IMAGE_EXTENSIONS):
            result = self._result
            diagnostics = Diagnostics(result, (frame for _, frame in self._read_frames()))
            draw_diagnostics(
                diagnostics, result, [f"line {line}" for line in diagnostics.rows], path=path
            )
            return
        with open(path, "w", encoding="utf-8", newline="") as file:
            header = create_header(self._fit.reader.header.cells, _ADDED_NAMES, "model")
            csv.writer(file, lineterminator="\n").writerows(chain([header], self._generate_rows()))

    def _generate_rows(self) -> Iterator[list[object]]:
        result = self._result
        for rows, frame in self._read_frames():
            columns: list[Iterable[object]] = [repeat(None)] * 3
            with suppress(UndefinedError):
                influence = compute_influence(result, frame)
                columns = [influence.leverages, *diagnose_rows(result, influence)]
            fit_columns = frame.row_indices, result.predict(frame), result.compute_residuals(frame)
            for cells, *values in zip(rows, *fit_columns, *columns):
                yield [*escape_cells(cells), *values]
