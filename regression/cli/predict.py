"""``python -m regression predict``: each row of a table, followed by its prediction."""

import csv
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import batched, chain, cycle
from operator import itemgetter

from matrices.files import replace_atomically
from matrices.text import escape_unprintable
from regression.cli.checks import check_level, check_paths, get_standard_output
from regression.cli.predictor import Cells, Predictor
from regression.cli.progress import Progress
from regression.cli.sample import Chunk
from regression.cli.spreadsheet import create_header, escape_cells
from regression.cli.table_input import get_table_options, open_table, read_column_names
from regression.data.columns import ColumnType, attach_unit
from regression.data.levels import format_level
from regression.errors import DataError, MissingColumnError, RegressionError
from regression.models.base import Model, get_result
from regression.models.loading import load
from regression.tables.cells import AmbiguousCell, CellError, CellParser
from regression.tables.columns import LevelReader
from regression.tables.options import read_options
from regression.tables.reader import TableReader
from regression.tables.records import Reason, SkippedRow


def run_predict(options: Namespace) -> None:
    if (options.file is None) == (not options.at):
        raise RegressionError("give either a FILE of samples or --at with values")
    if options.weights is not None and (options.at or options.weight is not None):
        raise RegressionError("--weights names a column of FILE, in place of --weight")
    path = None if options.output == "-" else options.output
    check_paths({"MODEL": options.model, "FILE": options.file}, {"--output": path})
    check_level(options.level)
    is_terminal = path is None and get_standard_output().isatty()

    notes: list[str] = []
    with Progress("loading", is_shown=not is_terminal) as progress, ExitStack() as files:
        model = load(options.model)
        if options.inverse and options.file and not options.original_scale:
            options.original_scale = _lacks_transformed_column(model, options, files)
        predictor = Predictor(model, options)
        if predictor.scale_note:
            notes.append(f"The values of {predictor.names[0]} are {predictor.scale_note}.")
        if options.at:
            rows = _predict_from_arguments(options, predictor, notes)
        else:
            reader = open_table(options, predictor.column_types)
            rows = _predict_table(reader, predictor, progress, notes)
        header = next(rows)  # an error in the first rows comes before any output
        stream = sys.stdout
        if path is not None:
            temporary_path = files.enter_context(replace_atomically(path))
            stream = files.enter_context(open(temporary_path, "w", encoding="utf-8", newline=""))
        csv.writer(stream, lineterminator="\n").writerows(chain([header], rows))
        stream.flush()
    for note in notes:
        print(escape_unprintable(note), file=sys.stderr)


def _lacks_transformed_column(model: Model, options: Namespace, files: ExitStack) -> bool:
    """Return whether the readings are raw: in a column y, say, with none named log(y)."""
    result = get_result(model)
    if result.response_transform is None or len(result.response_transform.names) > 1:
        return False
    try:
        read_column_names(options, [result.response_name], files)
    except MissingColumnError:
        return True
    return False


def _predict_from_arguments(
    options: Namespace, predictor: Predictor, notes: list[str]
) -> Iterator[Cells]:
    """Yield the header, and a row for each sample of --at. Raise DataError if all fail."""
    names, texts = list(predictor.column_types), options.at
    if len(texts) % len(names):
        raise DataError(
            f"--at needs {len(names)} values for each sample: {', '.join(map(repr, names))}"
        )
    results = predictor.predict_samples(_read_arguments(options, predictor))
    if (failed_count := sum(result_cells[0] == "" for result_cells in results)) == len(results):
        raise DataError(results[0][-1])
    notes += _describe_failed_rows(failed_count)
    yield [*create_header(names, predictor.names, "predicted")]
    yield from map(_join_cells, map(list, batched(texts, len(names), strict=True)), results)


def _read_arguments(options: Namespace, predictor: Predictor) -> Chunk:
    parser, types = CellParser(read_options(get_table_options(options))), predictor.column_types
    level_reader = LevelReader(parser, is_declared=True)
    columns: dict[str, list[object]] = {name: [] for name in types}
    units: dict[str, str] = {}
    for is_final_pass in (False, True):  # the first pass gathers the evidence for ambiguous values
        for text, name in zip(options.at, cycle(types)):
            is_level = types[name] is ColumnType.CATEGORY
            try:
                value, unit = (
                    (level_reader.read_cell(text), "") if is_level else parser.parse_cell(text)
                )
                if value is None:
                    raise CellError("marks a missing value" if is_level else "is not a number")
                if unit and units.setdefault(name, unit) != unit:
                    raise CellError(f"is unlike the values before it, which are in {units[name]}")
                if is_final_pass:
                    value = parser.resolve_cell(value) if type(value) is AmbiguousCell else value
                    columns[name].append(format_level(value) if is_level else value)
            except CellError as error:
                raise DataError(f"--at {text!r:.60} {error}") from None
    return {name: attach_unit(values, units.get(name)) for name, values in columns.items()}


def _predict_table(
    reader: TableReader, predictor: Predictor, progress: Progress, notes: list[str]
) -> Iterator[Cells]:
    """Yield the header, and a row for each of the table's, down to the last that is not blank."""
    has_header, blank_count, failed_count = False, 0, 0
    for batch in reader.read_batches(strict=False):
        width, results = len(reader.header.cells), []
        if batch.records:
            results = predictor.predict_samples(batch.columns)
            progress.status = f"read {reader.lines[-1]:,} lines"
        rows: list[tuple[int, Cells | None]] = [
            (line, _join_cells(cells, result_cells))
            for (line, cells), result_cells in zip(batch.records, results)
        ]
        rows += [(row.line, _format_skipped_row(row, width, predictor)) for row in batch.skipped]
        failed_count += sum(result_cells[0] == "" for result_cells in results)
        for _, row in sorted(rows, key=itemgetter(0)):
            if row is None:
                blank_count += 1
                continue
            if not has_header:
                has_header = True
                yield [*create_header(reader.header.cells, predictor.names, "predicted")]
            for _ in range(blank_count):
                yield _join_cells([""] * width, predictor.create_empty_row(Reason.BLANK.value[1]))
            blank_count = 0
            yield row
    if not has_header:
        raise DataError("there are no rows to predict for")
    notes += reader.reading_notes + _describe_failed_rows(failed_count + reader.skipped)


def _describe_failed_rows(count: int) -> list[str]:
    return [f"Rows without a result: {count:,}. The last column says why."] * (count > 0)


def _format_skipped_row(row: SkippedRow, width: int, predictor: Predictor) -> Cells | None:
    """Return None for a blank row. Cells beyond the header's go into its last column."""
    if row.reason is Reason.BLANK:
        return None
    cells = row.cells + [""] * (width - len(row.cells))
    cells[width - 1 :] = [" ".join(cells[width - 1 :]).rstrip()]
    return _join_cells(cells, predictor.create_empty_row(row.problem or row.reason.value[1]))


def _join_cells(cells: list[str], result_cells: Cells) -> Cells:
    *cells, note = escape_cells([*cells, str(result_cells[-1])])
    return [*cells, *result_cells[:-1], note]
