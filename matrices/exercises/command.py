"""The commands ``check`` and ``generate`` of ``python -m matrices``."""

from argparse import ArgumentParser
from functools import partial
from random import randrange

from matrices.exercises.checking import check_reduction
from matrices.exercises.generators import (
    generate_diagonalizable,
    generate_invertible,
    generate_system,
)
from matrices.exercises.sheets import Sheet
from matrices.explain.eigenvectors import diagonalize
from matrices.explain.eliminations import inverse
from matrices.explain.systems import solve
from matrices.matrix import Matrix


def run_check(arguments: list[str]) -> str:
    parser = ArgumentParser(
        "python -m matrices check", description="Find the first wrong step of a row reduction."
    )
    add = parser.add_argument
    add(
        "matrices",
        metavar="MATRIX",
        nargs="+",
        help="the problem, and then the matrix after each step",
    )
    add("--latex", action="store_true", help="print LaTeX for the body of a document")
    add("--parameter", metavar="NAME", help="the letter in the entries that stands for any number")
    add("--mod", metavar="N", type=int, help="work modulo the prime N")
    options = parser.parse_intermixed_args(arguments)
    matrices = [Matrix.parse(text, options.parameter) for text in options.matrices]
    report = check_reduction(
        matrices if options.mod is None else [m.mod(options.mod) for m in matrices]
    )
    return report.latex() if options.latex else str(report)


def run_generate(arguments: list[str]) -> str:
    parser = ArgumentParser(
        "python -m matrices generate", description="Print a sheet of problems, and their solutions."
    )
    add = parser.add_argument
    add("kind", choices=("system", "invertible", "diagonalizable"))
    add(
        "--size",
        metavar="N",
        type=int,
        nargs="+",
        default=[3],
        help="the number of rows and, for a system, of unknowns (default: 3)",
    )
    add("--rank", metavar="N", type=int, help="the rank of a system (default: full rank)")
    add("--inconsistent", action="store_true", help="make a system with no solution")
    add("--symmetric", action="store_true", help="make a matrix to diagonalize orthogonally")
    add("--count", metavar="N", type=int, default=1, help="the number of problems (default: 1)")
    add(
        "--seed",
        metavar="N",
        type=int,
        default=randrange(10_000),
        help="the same seed gives the same sheet",
    )
    add("--latex", action="store_true", help="print a whole LaTeX document")
    options = parser.parse_args(arguments)
    kind, size = options.kind, (options.size[0], options.size[-1])
    if kind != "system" and (options.rank is not None or options.inconsistent):
        parser.error("--rank and --inconsistent are for a system")
    if options.symmetric and kind != "diagonalizable":
        parser.error("--symmetric is for a diagonalizable matrix")
    if len(options.size) > 2 or (kind != "system" and size[0] != size[1]):
        parser.error("--size takes one number, or two for a system")

    create_sheet = partial(Sheet, problem_count=options.count, seed=options.seed)
    if kind == "system":
        rank = (
            min(size[0] - options.inconsistent, size[1]) if options.rank is None else options.rank
        )
        sheet = create_sheet(
            "Find all solutions of each system, or show that there is none.",
            lambda seed: generate_system(
                size, rank, consistent=not options.inconsistent, seed=seed
            ),
            partial(solve, pivoting="integer"),
        )
    elif kind == "invertible":
        sheet = create_sheet(
            "Find the inverse of each matrix.",
            lambda seed: generate_invertible(size[0], seed=seed),
            partial(inverse, pivoting="integer"),
        )
    else:
        goal = (
            "an orthogonal $P$ and a diagonal $D$ with $A = P D P^T$"
            if options.symmetric
            else "$P$ and a diagonal $D$ with $A = P D P^-1$"
        )
        sheet = create_sheet(
            f"For each matrix, find {goal}.",
            lambda seed: generate_diagonalizable(size[0], symmetric=options.symmetric, seed=seed),
            partial(diagonalize, orthogonal=options.symmetric),
        )
    return sheet.latex() if options.latex else str(sheet)
