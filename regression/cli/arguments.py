"""The command line's arguments."""

import os
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable

from matrices import __version__
from regression.cli.fit import run_fit
from regression.cli.fit_report import FORMATS
from regression.cli.predict import run_predict
from regression.tables.options import CHOICES

_PROGRAM = "python -m regression"
_FILE_HELP = "a text table or an .xlsx workbook, or - for standard input"


def parse_arguments(arguments: list[str]) -> tuple[Callable[[Namespace], None], Namespace]:
    """Return the command to run, and its options. Those may come before or after its files."""
    command_parser = ArgumentParser(
        _PROGRAM,
        description="Fit a table by least squares, and use the fit.",
        epilog="Each command has a --help of its own.",
    )
    command_parser.add_argument("--version", action="version", version=f"plainmatrix {__version__}")
    command_parser.add_argument(
        "command",
        choices=["fit", "predict"],
        help="fit a model to a table, or predict with a saved model",
    )
    if command_parser.parse_args(arguments[:1]).command == "fit":
        return run_fit, _parse_fit_options(arguments[1:])
    return run_predict, _parse_predict_options(arguments[1:])


def _parse_fit_options(arguments: list[str]) -> Namespace:
    parser = ArgumentParser(
        f"{_PROGRAM} fit", usage="%(prog)s FILE (FORMULA | --y NAME --x NAME [NAME ...]) [options]"
    )
    parser.add_argument("file", metavar="FILE", nargs="?", help=_FILE_HELP)
    parser.add_argument(
        "formula", metavar="FORMULA", nargs="?", help='such as "log(y) ~ x * group"'
    )
    add = parser.add_argument_group("the model").add_argument
    add("--y", metavar="NAME", help="the column to predict")
    add(
        "--x",
        nargs="+",
        action="append",
        default=[],
        metavar="NAME",
        help="the columns to predict it from",
    )
    add("--degree", type=degree, default=1, metavar="N|auto", help="fit a polynomial in one x")
    add("--curve", metavar="TEXT", help='fit --y to a curve, such as "a * exp(-k * t) + c"')
    add(
        "--start",
        nargs="+",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="the initial value of each parameter of the curve",
    )
    add(
        "--logistic",
        action="store_true",
        help="logistic regression of a binary y, or of proportions",
    )
    add(
        "--weights",
        metavar="NAME|RULE",
        help="a column of 1 / variance or of trial counts, or 1/x or 1/x^2",
    )
    add("--ridge", type=ridge, default=0, metavar="R|auto", help="the L2 penalty strength")
    add("--standardize", action="store_true", help="standardize x for the ridge penalty")
    add("--lowest", action="store_true", help="with auto, take the lowest error, not the simplest")
    add("--no-intercept", action="store_true", help="make the fit pass through the origin")
    add = parser.add_argument_group("the results").add_argument
    add("--level", type=float, default=0.95, metavar="P", help="confidence level (default: 0.95)")
    add(
        "--robust", type=str.upper, metavar="HC0|HC1|HC2|HC3|HAC", help="use robust standard errors"
    )
    add("--lags", type=int, metavar="N", help="for HAC: the highest lag of the autocorrelation")
    add("--anova", action="store_true", help="add a type II test for each term")
    add("--residuals", metavar="FILE", help="write each row's residual as CSV, or draw diagnostics")
    add("--format", choices=FORMATS, default="text", help="the report format")
    add("--plot", metavar="FILE", help="draw the fit to an .svg, .png or .pdf file")
    add("--save", metavar="FILE", help="save the model, for predict")
    add("--json", action="store_true", help="print the results as one JSON object")
    options = _parse_with_table_options(parser, arguments)
    if options.file is None:
        options.file = _pop_path(parser, "FILE", options.x + options.start)
    options.x = [name for names in options.x for name in names]
    if options.formula and "~" in options.file and not os.path.exists(options.file):
        options.file, options.formula = options.formula, options.file
    options.start = _parse_start(
        parser, [argument for arguments in options.start for argument in arguments]
    )
    if options.curve is not None or options.start:
        if None in (options.curve, options.y) or not options.start or options.formula is not None:
            parser.error('a curve needs all of --y NAME, --curve "a * x^b" and --start a=1 b=1')
    elif options.formula is None and (options.y is None or not options.x):
        parser.error('give FILE with a formula in quotes, such as "y ~ x", or with --y and --x')
    if options.formula is not None:
        if options.y is not None or options.x:
            parser.error(f"a formula, here {options.formula!r}, replaces --y and --x")
        if options.degree != 1 or options.no_intercept:
            parser.error("in a formula, write poly(x, 3) for --degree, and - 1 for --no-intercept")
    if options.json and options.format != "text":
        parser.error("give either --json or --format")
    return options


def _parse_start(parser: ArgumentParser, arguments: list[str]) -> dict[str, float]:
    start = {}
    for argument in arguments:
        name, _, value = (part.strip() for part in argument.rpartition("="))
        if name in start:
            parser.error(f"--start gives {name!r} twice")
        try:
            start[name] = float(value if name and "=" not in name else "")
        except ValueError:
            parser.error(f"--start takes NAME=VALUE, such as a=1.5 k=2e-3, and not {argument!r}")
    return start


def _parse_predict_options(arguments: list[str]) -> Namespace:
    parser = ArgumentParser(
        f"{_PROGRAM} predict", usage="%(prog)s MODEL (FILE | --at VALUE ...) [options]"
    )
    add = parser.add_argument
    add("model", metavar="MODEL", nargs="?", help="a file from fit --save")
    add("file", metavar="FILE", nargs="?", help=_FILE_HELP)
    add(
        "--at",
        nargs="+",
        action="append",
        default=[],
        metavar="VALUE",
        help="samples: a value for each x column, in turn",
    )
    add("--inverse", action="store_true", help="find x from readings of y")
    add("--original-scale", action="store_true", help="for a response such as log(y): use y")
    add("--level", type=float, default=0.95, metavar="P", help="confidence level (default: 0.95)")
    add("--weight", type=float, metavar="W", help="the weight of a new observation")
    add(
        "--weights", metavar="NAME", help="a column of FILE with the weight of each new observation"
    )
    add("--output", default="-", metavar="FILE", help="write the CSV rows to a file")
    options = _parse_with_table_options(parser, arguments)
    if options.model is None:
        options.model = _pop_path(parser, "MODEL", options.at)
    options.at = [value.strip() for values in options.at for value in values]
    return options


def _parse_with_table_options(parser: ArgumentParser, arguments: list[str]) -> Namespace:
    add = parser.add_argument_group("the table").add_argument
    add(
        "--sheet",
        metavar="NAME",
        help="the worksheet to read (default: the first that has the columns)",
    )
    add("--encoding", default="utf-8", metavar="NAME", help="text encoding (default: utf-8)")
    add("--delimiter", metavar="CHARACTER|tab|space", help="the cell separator")
    add("--header", type=int, metavar="LINE", help="the line that names the columns, or 0 for none")
    add("--row-names", action="store_true", help="the header has no name for the first column")
    add(
        "--skip",
        type=lines,
        action="extend",
        default=[],
        metavar="LINES",
        help="lines to leave out, such as 7,12-15,300-",
    )
    add(
        "--missing",
        action="append",
        default=[],
        metavar="MARK",
        help="one more mark for a missing value, such as -999",
    )
    add("--decimal", choices=CHOICES["decimal"], help="how to read 1,234 and 1.234")
    add("--date-order", choices=CHOICES["date_order"], help="how to read 01/03/2025")
    add("--first-year", type=int, metavar="YEAR", help="the minimum for two-digit years")
    add("--time-format", choices=CHOICES["time_format"], help="how to read 12:30")
    add("--levels", choices=CHOICES["levels"], help="whether 3.1 and 3.10 are two levels or one")
    add("--totals", choices=CHOICES["totals"], help="for rows that may be totals or averages")
    add("--comments", choices=CHOICES["comments"], help="for rows of data that start with #")
    # argparse takes -1e-3 or -1,5 for an option, unless it has a space.
    arguments = list(arguments)
    for index in range(1, len(arguments)):
        takes_values = "--at" in arguments[:index] or arguments[index - 1] == "--missing"
        if takes_values and re.fullmatch(r"-[.,]?\d[\d.,eE+%-]*", arguments[index]):
            arguments[index] = f" {arguments[index]}"
    return parser.parse_intermixed_args(arguments)


def _pop_path(parser: ArgumentParser, name: str, argument_lists: list[list[str]]) -> str:
    """An option that takes a list also takes a path that follows it, as in --x a b data.csv."""
    candidates = [arguments for arguments in argument_lists if len(arguments) > 1]
    candidates_with_path = [
        arguments
        for arguments in candidates
        if arguments[-1] == "-" or os.path.exists(arguments[-1])
    ]
    if not candidates:
        parser.error(f"the following arguments are required: {name}")
    return (candidates_with_path or candidates)[-1].pop()


# argparse puts the names of these functions in its messages, as in "invalid degree value".


def degree(text: str) -> int | str:
    return text if text == "auto" else int(text)


def ridge(text: str) -> float | str:
    return text if text == "auto" else float(text)


def lines(text: str) -> list[range]:
    """A range with no end runs to the end of the file.

    >>> lines("7,12-15")
    [range(7, 8), range(12, 16)]
    """
    ranges = []
    for part in text.split(","):
        first, dash, last = part.partition("-")
        ranges.append(range(int(first), int(last or (sys.maxsize if dash else first)) + 1))
        if not ranges[-1]:
            raise ArgumentTypeError(f"the range {part} ends before it starts")
    return ranges
