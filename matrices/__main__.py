"""``python -m matrices``: a worked solution from the command line."""

import argparse
import os
import re
import sys
import textwrap
from collections.abc import Sequence

from matrices import Matrix, MatrixError, ParseError, __version__, explain
from matrices.explain.systems import METHODS
lazy from matrices.exercises.command import run_check, run_generate

ELIMINATIONS = ("solve", "echelon", "rref", "inverse", "determinant", "lu")
SYSTEM_OPERATIONS = ("solve", "cramer", "least_squares")
OTHER_OPERATIONS = (
    "product", "cofactor_expansion", "basis", "consistency", "subspaces", "gram_schmidt", "qr",
    "cholesky", "eigen", "diagonalize", "svd", "jordan_form",
)  # fmt: skip
OPERATIONS = tuple(dict.fromkeys(ELIMINATIONS + SYSTEM_OPERATIONS + OTHER_OPERATIONS))
# The operations that take each keyword
KEYWORDS = {
    "digits": ELIMINATIONS,
    "pivoting": ELIMINATIONS,
    "method": ("solve",),
    "normalize": ("gram_schmidt",),
    "orthogonal": ("diagonalize",),
}
EXAMPLES = """examples:
  python -m matrices inverse "2 3; 3 5" --pivoting integer
  python -m matrices solve "1 k | 3; 4 8 | 12" --parameter k
  python -m matrices inverse "3 3; 2 5" --mod 26
  python -m matrices solve "0.0001 1; 1 1" "1 2" --digits 3 --pivoting none

two more commands, each with its own --help:
  python -m matrices check "1 2; 3 4" "1 2; 0 -2" "1 2; 0 1"
  python -m matrices generate system --size 3 4 --rank 2 --count 10 --seed 1 --latex
"""


def create_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m matrices",
        description="Print a worked solution.\n\noperations:\n  "
        + textwrap.fill(", ".join(OPERATIONS), 76, subsequent_indent="  "),
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("operation", metavar="OPERATION", choices=OPERATIONS, type=_normalize_name)
    add("matrix", metavar="A", help='a quoted matrix, with rows separated by ; as in "1 2; 3 4"')
    add("b", metavar="B", nargs="?", help="the second factor, or a right-hand side outside A")
    add("--version", action="version", version=f"plainmatrix {__version__}")
    add("--latex", action="store_true", help="print LaTeX for the body of a document")
    add("--parameter", metavar="NAME", help="the letter in the entries that stands for any number")
    add("--mod", metavar="N", type=int, help="work modulo N")
    add("--digits", metavar="N", type=int, help="round each operation to N significant digits")
    add("--pivoting", choices=("none", "partial", "integer"), help="integer avoids fractions")
    add("--method", choices=METHODS, type=_normalize_name, help="for solve")
    add("--normalize", action="store_true", default=None, help="gram_schmidt ends in unit vectors")
    add("--orthogonal", action="store_true", default=None, help="diagonalize finds an orthogonal P")
    return parser


def _normalize_name(name: str) -> str:
    return name.replace("-", "_")


def main(arguments: Sequence[str] | None = None) -> int:
    # With a space before it, a matrix such as "-1,2;3,4" is not taken for an option.
    tokens = [
        f" {token}" if re.match(r"-(?!-|h$)", token) else token
        for token in (sys.argv[1:] if arguments is None else arguments)
    ]
    try:
        if tokens[:1] in (["check"], ["generate"]):
            output = (run_check if tokens[0] == "check" else run_generate)(tokens[1:])
        else:
            output = _run_operation(tokens)
        print(output, flush=True)
    except BrokenPipeError:  # a pager was closed; Python must not flush to it again at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except MatrixError as error:
        print(f"error: {error}", file=sys.stderr)
        if isinstance(error, ParseError):
            print("Rows and columns count from 0. A letter needs --parameter.", file=sys.stderr)
        return 1
    return 0


def _run_operation(arguments: list[str]) -> str:
    parser = create_parser()
    options, extra = parser.parse_known_intermixed_args(arguments)
    operation = options.operation
    if any(token.startswith("--") for token in extra):
        parser.error(f"unrecognized arguments: {' '.join(extra)}")
    if extra or (options.b is not None and operation not in (*SYSTEM_OPERATIONS, "product")):
        parser.error(f'too many arguments for {operation}; quote a matrix, as "1 2; 3 4"')
    if operation == "product" and options.b is None:
        parser.error("product needs two matrices")
    keywords = {name: value for name in KEYWORDS if (value := getattr(options, name)) is not None}
    for name in keywords:
        if operation not in KEYWORDS[name]:
            parser.error(f"--{name} is for {', '.join(KEYWORDS[name])}")
    if options.parameter is not None and options.mod is not None:
        parser.error("--parameter and --mod cannot be used together")
    solution: explain.WorkedSolution = getattr(explain, operation)(
        *_parse_matrices(options), **keywords
    )
    return solution.latex() if options.latex else str(solution)


def _parse_matrices(options: argparse.Namespace) -> list[Matrix]:
    texts = [text for text in (options.matrix, options.b) if text is not None]
    matrices = [Matrix.parse(text, options.parameter) for text in texts]
    is_system = options.operation in SYSTEM_OPERATIONS and len(matrices) == 2
    if is_system and matrices[1].shape == (1, matrices[0].rows()):  # a column, typed as a row
        matrices[1] = matrices[1].T
    return matrices if options.mod is None else [matrix.mod(options.mod) for matrix in matrices]


if __name__ == "__main__":
    sys.exit(main())
