"""From the options of ``fit`` to a model, fitted in one loop over the chunks of the table."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

from regression.cli.progress import Progress
from regression.cli.sample import Chunk, ReservoirSample
from regression.cli.table_input import open_table, read_column_names
from regression.data.columns import ColumnType, Number, append_chunk
from regression.data.weights import parse_rule
from regression.design.expressions import Expression
from regression.design.parser import parse_syntax_tree
from regression.design.tokens import require_unambiguous_pi, tokenize
from regression.errors import DataError, MissingColumnError, RegressionError, RowError, TableError
from regression.inference.result import Result
from regression.models.base import Model, get_result
from regression.models.linear import LinearModel, LinearRegression, PolynomialRegression
from regression.selection.cross_validation import CrossValidator
from regression.selection.search import (
    DEFAULT_DEGREES,
    Choice,
    choose_setting,
    list_default_ridges,
)
from regression.storage.values import Record
from regression.tables.header import normalize_name
lazy from regression.design.formula_spec import FormulaSpec
lazy from regression.models.formula import FormulaRegression, LogisticFormulaRegression
lazy from regression.models.logistic import LogisticRegression
lazy from regression.models.nonlinear import NonlinearRegression

type AnyModel = LinearModel | LogisticRegression | NonlinearRegression


class TableFit:
    """A model with the table that it is fitted to."""

    choice: Choice | None = None  # of the degree or the ridge, for "auto"

    def __init__(self, options: Namespace, files: ExitStack) -> None:
        if options.formula is not None:
            options.formula = _expand_dot(options, files)
        self.model, self._y_name = _create_model(options), options.y
        spec, self._x_names = self.model._spec, options.x
        if options.curve is not None and not options.x:
            names = Expression(parse_syntax_tree(options.curve)).names
            self._x_names = [name for name in names if name not in options.start]
        predictors, responses = self._x_names, [options.y]
        if spec.is_formula:
            predictors, responses = spec.predictors or [], list(spec.response_columns)
        elif len({*predictors, options.y}) <= len(predictors):
            raise RegressionError("a column is named twice among --x and --y")

        # A rule names a column of x. Other text, such as 1/variance, is the name of a column.
        self._weight_rule, self._weight_name = None, options.weights
        if options.weights is not None:
            with suppress(RegressionError):
                parse_rule(options.weights, [*predictors, "x"] if spec.is_formula else predictors)
                self._weight_rule, self._weight_name = options.weights, None

        columns = list(dict.fromkeys(predictors + responses))
        types = dict(reversed(list(spec.roles.values())))  # a use outside C() decides
        types |= dict.fromkeys(responses, None if options.logistic else ColumnType.NUMBER)
        types |= dict.fromkeys(spec.response_categories, ColumnType.CATEGORY)
        if self._weight_name is not None:
            types[self._weight_name] = ColumnType.NUMBER
        types = dict.fromkeys(columns, ColumnType.NUMBER) | types
        self.reader = open_table(options, {name: types[name] for name in [*columns, *types]})
        self.sample = ReservoirSample(list(types))

    @property
    def result(self) -> Result:
        model: Model = self.model
        result: Result = get_result(model)
        return result

    def split_chunk(self, chunk: Chunk) -> tuple[Chunk, Chunk | None]:
        """Return the x and the y of the model."""
        if self._y_name is None:
            return chunk, None
        return {name: chunk[name] for name in self._x_names}, {self._y_name: chunk[self._y_name]}

    def get_weights(self, chunk: Chunk) -> str | Sequence[object] | None:
        return self._weight_rule if self._weight_name is None else chunk[self._weight_name]


def fit_table(options: Namespace, progress: Progress, files: ExitStack) -> TableFit:
    """A linear model takes each chunk as it comes. The others need all rows at once."""
    fit = TableFit(options, files)
    model, reader, validator = fit.model, fit.reader, None
    if isinstance(model, LinearModel) and "auto" in (options.degree, options.ridge):
        validator = CrossValidator(model)
    table: dict[str, list[object]] = {}
    lines: list[int] = []
    for chunk in _read_chunks(fit, options, progress):
        weights = fit.get_weights(chunk)
        if isinstance(model, LinearModel):
            add_rows = validator.add_rows if validator else model.partial_fit
            with _report_lines(reader.lines):
                add_rows(*fit.split_chunk(chunk), weights)
        else:
            append_chunk(table, chunk)
            lines += reader.lines
        if options.plot:
            fit.sample.add_rows(chunk, None if isinstance(weights, str) else weights)
    if not (row_count := len(lines) or (validator.row_count if validator else model.rows)):
        raise DataError(" ".join(["there are no rows to fit.", *reader.notes]))
    progress.status = f"solving for {row_count:,} rows"
    if lines:
        with _report_lines(lines):
            model.fit(*fit.split_chunk(table), fit.get_weights(table))
    elif validator:
        setting, values = "degree", list[Number](DEFAULT_DEGREES)
        if options.ridge == "auto":
            setting = "ridge"
            values = list_default_ridges(validator.total.moments, options.standardize)
        fit.choice = choose_setting(validator, setting, values, lowest=options.lowest)
        fit.model = fit.choice.model
    return fit


def _read_chunks(fit: TableFit, options: Namespace, progress: Progress) -> Iterator[Chunk]:
    reader, text = fit.reader, options.formula or options.curve
    tokens = tokenize(text) if text else []
    try:
        for chunk in (batch.columns for batch in reader.read_batches() if batch.records):
            require_unambiguous_pi(tokens, reader.header.cells)
            for name in {options.y, options.weights}.intersection(reader.date_columns):
                raise DataError(f"the column {name!r} holds dates, which can only be x")
            progress.status = f"read {reader.lines[-1]:,} lines"
            yield chunk
    except MissingColumnError as error:
        if options.curve is None:
            raise
        raise TableError(
            f"{error}\nEach name in --curve is a column, or needs a --start."
        ) from None


@contextmanager
def _report_lines(lines: list[int]) -> Iterator[None]:
    try:
        yield
    except RowError as error:
        raise DataError(f"line {lines[error.row]}: {error.problem}") from None


def _expand_dot(options: Namespace, files: ExitStack) -> str:
    """As elsewhere in the command, a name matches a column in any case and spacing."""
    spec = FormulaSpec(options.formula)
    if spec.formula.has_dot:
        used_names = [*spec.formula.column_tokens, *filter(None, [options.weights])]
        spellings = {normalize_name(name): name for name in used_names}
        names = [
            spellings.get(normalize_name(n), n) for n in read_column_names(options, None, files)
        ]
        spec = spec.expand_dot(dict.fromkeys(names), options.weights)
    return spec.formula.text


def _create_model(options: Namespace) -> AnyModel:
    if options.curve is not None or options.logistic:
        _reject_linear_options(options)
    if options.curve is not None:
        return NonlinearRegression(options.curve, options.start)
    if options.degree == options.ridge == "auto":
        raise RegressionError("only one of --degree and --ridge can be auto")
    settings: Record = {"ridge": 0 if options.ridge == "auto" else options.ridge}
    if not options.logistic:
        settings["standardize"] = options.standardize
    if options.formula is not None:
        model_type = LogisticFormulaRegression if options.logistic else FormulaRegression
        return model_type(options.formula, **settings)
    settings["fit_intercept"] = not options.no_intercept
    if options.degree == 1:
        return (LogisticRegression if options.logistic else LinearRegression)(**settings)
    if len(options.x) > 1:
        raise RegressionError("--degree needs a single --x column")
    degree = DEFAULT_DEGREES[-1] if options.degree == "auto" else options.degree
    return PolynomialRegression(degree, **settings)


def _reject_linear_options(options: Namespace) -> None:
    is_set_by_option = {"--degree": options.degree != 1, "--ridge auto": options.ridge == "auto"}
    names = ["standardize", "lowest", "robust"]
    if options.curve is not None:
        names += ["anova", "ridge", "no_intercept", "logistic"]
    is_set_by_option |= {f"--{name.replace('_', '-')}": getattr(options, name) for name in names}
    for name in filter(is_set_by_option.get, is_set_by_option):
        kind = "--logistic" if options.curve is None else "--curve"
        raise RegressionError(f"{name} conflicts with {kind}")
