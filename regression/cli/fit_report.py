"""What ``fit`` prints: a report in one of the text formats, or JSON."""

import json
import math
from argparse import Namespace
from contextlib import suppress
from operator import methodcaller
from typing import Any

from regression.cli.table_fit import TableFit
from regression.errors import UndefinedError
from regression.inference.anova import TermTests
from regression.inference.linear_result import LinearResult
from regression.inference.report import create_report
from regression.inference.robust import Robust
from regression.storage.values import Record

FORMATS = ("text", "markdown", "latex", "html")
_STATISTICS = (
    "standard_errors", "t_values", "p_values", "r_squared", "adjusted_r_squared",
    "residual_standard_error", "f_statistic", "f_p_value", "residual_sum_of_squares", "aic", "bic",
)  # fmt: skip
_OPTIONAL_ATTRIBUTES = "formula", "levels", "classes", "odds_ratios", "deviance", "null_deviance"


def format_text(
    fit: TableFit, robust: Robust | None, anova: TermTests[Any] | None, options: Namespace
) -> str:
    reports = [
        fit.choice and fit.choice.summary(),
        (robust or fit.model).summary(options.level),
        anova and anova.summary(),
        create_report([], [], _list_table_notes(fit)),
    ]
    convert = str if options.format == "text" else methodcaller(options.format)
    return "\n\n".join(convert(report) for report in reports if report)


def format_json(
    fit: TableFit, robust: Robust | None, anova: TermTests[Any] | None, options: Namespace
) -> str:
    model, result = fit.model, fit.result
    record: Record = {"names": model.parameter_names, "parameters": model.parameters}
    record |= dict.fromkeys(["intervals", *_STATISTICS])
    with suppress(UndefinedError):
        record["intervals"] = (robust or model).parameter_intervals(options.level)
    for name in _STATISTICS:
        with suppress(UndefinedError):
            record[name] = getattr(robust if hasattr(robust, name) else model, name)
    if robust:  # the F test assumes a constant variance
        record.update(robust=robust.kind, lags=robust.lags, f_statistic=None, f_p_value=None)
    if anova is not None:
        record["anova"] = {name: test._asdict() for name, test in anova.items()}
    record |= {name: getattr(model, name) for name in _OPTIONAL_ATTRIBUTES if hasattr(model, name)}
    if "odds_ratios" in record:  # JSON has no infinity
        record["odds_ratios"] = [None if math.isinf(r) else r for r in record["odds_ratios"]]
    degree = None
    if isinstance(result, LinearResult):
        degree = max(
            (power for feature in result.design.features for _, power in feature), default=0
        )
    record.update(
        level=options.level,
        rows=model.rows,
        degree=degree,
        ridge=float(result.ridge),
        weight_rule=model.weight_rule,
        skipped=fit.reader.skipped,
        skipped_lines=fit.reader.skipped_lines,
        date_columns=model.date_columns,
        notes=result.describe_units() + _list_table_notes(fit),
    )
    return json.dumps(record, indent=2)


def _list_table_notes(fit: TableFit) -> list[str]:
    note = f"The plot shows a random sample of {fit.sample.size:,} rows."
    return fit.reader.notes + [note] * (fit.sample.seen_count > fit.sample.size)
