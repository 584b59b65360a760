"""A sheet of generated problems, followed by their worked solutions."""

from collections.abc import Callable

from matrices.errors import DomainError, LimitError
from matrices.explain.formulas import format_combination
from matrices.explain.layout import Item, render_latex, render_text
from matrices.explain.prose import Text, create_text, format_math, format_sentence, make_bold
from matrices.explain.worked import WorkedSolution
from matrices.matrix import Matrix

MAX_PROBLEM_COUNT = 100
_ATTEMPTS_PER_PROBLEM = 20


class Sheet:
    """``generate_problem`` takes a seed, ``seed`` itself for problem 1. Problems are distinct."""

    def __init__(
        self,
        instruction: str,
        generate_problem: Callable[[int | str], Matrix],
        solve: Callable[[Matrix], WorkedSolution],
        problem_count: int,
        seed: int,
    ) -> None:
        if not 1 <= problem_count <= MAX_PROBLEM_COUNT:
            raise LimitError(
                f"the count must be from 1 to {MAX_PROBLEM_COUNT}, not {problem_count}"
            )
        problems: list[Matrix] = []
        for attempt in range(_ATTEMPTS_PER_PROBLEM * problem_count):
            if (
                problem := generate_problem(f"{seed}/{attempt}" if attempt else seed)
            ) not in problems:
                problems.append(problem)
            if len(problems) == problem_count:
                break
        else:
            raise DomainError(f"only {len(problems)} distinct problems of this kind were found")
        questions: list[Item] = [format_sentence(instruction)]
        answers: list[Item] = []
        for number, problem in enumerate(problems, 1):
            statement = (
                _format_equations(problem) if problem._separator else format_math("A = %", problem)
            )
            questions += make_bold(format_sentence(f"Problem {number}")), [statement]
            answers += (
                make_bold(format_sentence(f"Solution {number}")),
                *solve(problem)._list_items(),
            )
        self._sections = {f"Problems (seed {seed})": questions, "Solutions": answers}

    def __str__(self) -> str:
        return "\n\n\n".join(
            f"{title}\n\n{render_text(items)}" for title, items in self._sections.items()
        )

    def latex(self) -> str:
        """Return a whole document, in which the solutions start a new page."""
        sections = (
            f"\\section*{{{title}}}\n{render_latex(items)}\n"
            for title, items in self._sections.items()
        )
        return f"{_PREAMBLE}\\begin{{document}}\n{'\\clearpage\n'.join(sections)}\\end{{document}}"


_PREAMBLE = r"""\documentclass{article}
\addtolength{\textwidth}{4cm} \addtolength{\oddsidemargin}{-2cm}
\addtolength{\textheight}{3cm} \addtolength{\topmargin}{-2cm}
"""


def _format_equations(system: Matrix) -> Text:
    symbols = [format_math(f"x{number}") for number in range(1, system.columns())]
    equation_sides = [(format_combination(row[:-1], symbols), row[-1]) for row in system]
    width = max(len(left) for left, _ in equation_sides)
    plain_text = "\n".join(f"{left:>{width}} = {right}" for left, right in equation_sides)
    rows = r" \\ ".join(f"{left.latex} & = & {right}" for left, right in equation_sides)
    return create_text(plain_text, rf"\begin{{array}}{{rcr}} {rows} \end{{array}}", "")
