"""Systems of equations: no solution, one or many, and for which values of a parameter."""

from functools import partial

from matrices.algorithms.echelon import EchelonForm, find_free_columns, scatter_values
from matrices.algorithms.substitution import substitute_back
from matrices.errors import DomainError, ShapeError
from matrices.explain.eliminations import describe_free_column
from matrices.explain.fixed_precision import FixedPrecisionRecorder, create_recorder
from matrices.explain.formulas import format_entries, format_indices
from matrices.explain.prose import (
    Block,
    Display,
    Text,
    format_math,
    format_sentence,
    join_list,
    join_texts,
    make_bold,
)
from matrices.explain.recording import EliminationRecorder, SolverRecorder
from matrices.explain.substitution import list_substitutions, name_free_variables
from matrices.explain.worked import Case, WorkedSolution, require_max_size, translate_exceptions
from matrices.factorizations import Solutions
from matrices.grid import ArrayLike
from matrices.kernels import select_submatrix, transpose
from matrices.matrix import Matrix
from matrices.parameter import Parameter, ParameterDomain
from matrices.protocols import Columns
from matrices.scalars.rationals import divide
from matrices.solvers.parameter import ParameterSolver, evaluate_at_root

SolutionSet = Solutions[Matrix] | None
METHODS = ("gauss_jordan", "back_substitution")


@translate_exceptions
def solve(
    matrix: Matrix,
    b: ArrayLike | None = None,
    *,
    method: str = "gauss_jordan",
    pivoting: str | None = None,
    digits: int | None = None,
) -> WorkedSolution:
    """Reduce [``matrix`` | ``b``], and read off whether there is no solution, one or many.

    Without ``b``, the matrix is [A | b] itself. With a parameter, the answer has ``cases``.
    ``method`` is "gauss_jordan", or "back_substitution" from an echelon form.
    ``pivoting`` and ``digits`` are as for ``inverse``. Raises ShapeError if the sides do not match.

    >>> print(solve(Matrix([[1, 2], [3, 4]]), [5, 11]).result.T)
    [ 1  2 ]
    """
    if method not in METHODS:
        raise DomainError(
            f'method must be "gauss_jordan" or "back_substitution", not {method!r:.60}'
        )
    a, b = split_system(matrix, b)
    recorder, solutions, ending = reduce_system(a, b, method, pivoting, digits)
    result = solutions.particular if solutions and not solutions.directions else None
    worked_solution = recorder.finish(result, *ending)
    if isinstance(recorder.domain, ParameterDomain):
        _add_cases(worked_solution, solutions, a.hstack(b), a.columns(), method, pivoting)
    return worked_solution


def split_system(matrix: Matrix, b: ArrayLike | None) -> tuple[Matrix, Matrix]:
    if b is not None:
        if require_max_size(matrix)._separator:
            raise ShapeError("the matrix has a right-hand side after its |, so omit b")
        right_hand_side = matrix._convert_right_hand_side(b)
        return matrix, require_max_size(Matrix(right_hand_side.to_list()))
    if not isinstance(matrix, Matrix) or matrix.columns() == 1:
        require_max_size(matrix)
        raise ShapeError("a system needs a right-hand side: give b, or put it in the last column")
    column_count = matrix._separator or matrix.columns() - 1
    return require_max_size(matrix[:, :column_count]), require_max_size(matrix[:, column_count:])


def reduce_system(
    a: Matrix,
    b: Matrix,
    method: str = "gauss_jordan",
    pivoting: str | None = None,
    digits: int | None = None,
) -> tuple[EliminationRecorder, SolutionSet, list[Block]]:
    """Return the row operations, all the solutions, and the conclusion."""
    rows, targets, domain = a._get_system(b)
    recorder = create_recorder(rows, targets, domain, pivoting, digits)
    is_substitution = method == "back_substitution"
    if not domain.is_field:
        if is_substitution:
            raise DomainError("back substitution needs a prime modulus; use the default method")
        x = a.solve(b)
        pivots = recorder.run_gauss_jordan(stop_at_free_column=True)
        if x is None:
            return (
                recorder,
                None,
                [
                    format_sentence(
                        f"{describe_free_column(recorder, pivots)}, so there is no unique solution."
                    )
                ],
            )
        return recorder, Solutions(x, []), _format_unique_solution(x)
    pivots = recorder.run_echelon() if is_substitution else recorder.run_gauss_jordan()
    if contradiction := _find_contradiction(recorder, len(pivots), targets):
        return recorder, None, [contradiction]
    solutions = (
        _read_solutions(recorder, pivots)
        if isinstance(recorder, FixedPrecisionRecorder)
        else a.solutions(b)
    )
    assert solutions is not None
    if is_substitution:
        recorder.steps += list_substitutions(recorder.matrix, pivots, solutions)
    if not solutions.directions:
        return recorder, solutions, _format_unique_solution(solutions.particular)
    free_columns = find_free_columns(pivots, a.columns())
    sentence = format_sentence(
        f"There is no pivot in {format_indices('column', free_columns)}, "
        f"so % {'are' if free_columns[1:] else 'is'} free."
        " So there are many solutions, and no unique one:",
        join_list([format_sentence(f"$x{index + 1}$") for index in free_columns]),
    )
    if b.columns() > 1:
        sentence = format_sentence("Each column of $x$ has its own free variables. %", sentence)
    return recorder, solutions, [sentence, format_general_solution(solutions)]


def _find_contradiction(recorder: EliminationRecorder, rank: int, targets: Columns) -> Text | None:
    for column, target in enumerate(targets, recorder.column_count):
        if (
            isinstance(recorder, SolverRecorder)
            and recorder.solver.find_solutions([target]) is not None
        ):
            recorder.discard_column(rank, column)
            continue
        residuals = {
            row: entry
            for row, entry in enumerate(recorder.matrix.column_iter(column))
            if row >= rank and entry != recorder.domain.zero
        }
        if residuals:
            row = (
                max(residuals, key=lambda row: abs(residuals[row]))
                if recorder.domain.is_rounded
                else min(residuals)
            )
            sentence = "reads $0 = %$, so the system is inconsistent: it has no solution."
            return format_sentence(f"Row {row + 1} {sentence}", residuals[row])
    return None


def _read_solutions(recorder: FixedPrecisionRecorder, pivots: list[int]) -> SolutionSet:
    """Substitute in the echelon form, in its arithmetic. A reduced form needs no rounding."""
    column_count, domain = recorder.column_count, recorder.domain.field
    rows = recorder.matrix.to_list()
    triangular_rows = select_submatrix(rows, range(len(pivots)), pivots)
    with domain.use_precision():
        columns = [
            substitute_back(triangular_rows, column, domain, divide) for column in transpose(rows)
        ]
        coordinates = [columns[index] for index in find_free_columns(pivots, column_count)]
        directions = EchelonForm(pivots, coordinates).build_null_space(domain)
    particular_columns = [
        scatter_values(x, pivots, column_count, domain) for x in columns[column_count:]
    ]
    basis = recorder.start._create_basis(domain.round_all(directions))
    return Solutions(Matrix.from_columns(domain.round_all(particular_columns)), basis)


def _format_unique_solution(x: Matrix) -> list[Block]:
    values = [
        format_sentence(f"$x{index} = %$", format_entries(row)) for index, row in enumerate(x, 1)
    ]
    return [
        format_sentence(
            "Every variable has a pivot, so there is one solution: %.", join_texts(values, ", ")
        )
    ]


def format_general_solution(solutions: Solutions[Matrix]) -> Display:
    """Return the formula x = p + t v + ..., with a term for each free variable."""
    return [format_math("x = %", solutions.particular)] + [
        format_math(f"+ {name} %", direction)
        for name, direction in zip(name_free_variables(solutions), solutions.directions)
    ]


# With a parameter


def _add_cases(
    worked_solution: WorkedSolution,
    solutions: SolutionSet,
    augmented_matrix: Matrix,
    column_count: int,
    method: str,
    pivoting: str | None,
) -> None:
    rows, domain = augmented_matrix._get_finite_rows()
    assert isinstance(domain, ParameterDomain)
    generic_free_count, parameter = _count_free_variables(solutions), domain.parameter
    generic_pivots, cases, remarks = list(augmented_matrix.rref().pivots), [], list[Block]()
    for value, pivots in ParameterSolver(rows, domain).evaluate_candidates(column_count):
        free_count = None if pivots and pivots[-1] >= column_count else column_count - len(pivots)
        if pivots == generic_pivots or free_count is generic_free_count is None:
            continue
        system = augmented_matrix.map(partial(evaluate_at_root, value=value))
        recorder, special_solutions, ending = reduce_system(
            system[:, :column_count], system[:, column_count:], method, pivoting
        )
        if _count_free_variables(special_solutions) != free_count:
            raise DomainError(
                f"the answer changes near {parameter} = {value:.6g}, a root of a polynomial of "
                "degree 3 or more, and float precision is insufficient for that case"
            )
        if recorder.domain.is_rounded:  # and exact() would not help
            recorder.rounding_notes = [
                format_sentence("We have this value only as a float, so the work is rounded.")
            ]
        if free_count != generic_free_count:
            cases.append(
                _create_case(recorder.finish(special_solutions, *ending), value, parameter)
            )
        elif special_solutions:
            sentence = "At $% = %$ the answer is of the same kind, but it has another formula:"
            remarks += (
                format_sentence(sentence, parameter, value),
                format_general_solution(special_solutions),
            )

    general_case = _create_case(worked_solution, None, parameter)
    general_case.result = solutions
    worked_solution.cases = [*cases, general_case]
    summary = [
        format_sentence(
            f"For $% = %$ there {_describe_solutions(_count_free_variables(case.result))}.",
            parameter,
            case.value,
        )
        for case in cases
    ]
    undefined_values = {
        value: 0
        for entry in augmented_matrix.map(domain.convert)._entries
        for value in entry.denominator.roots()
    }
    summary += [
        format_sentence("For $% = %$ the system is not defined.", parameter, value)
        for value in undefined_values
    ]
    quantifier = "every other" if summary else "every"
    summary.append(
        format_sentence(
            f"For {quantifier} $%$ there {_describe_solutions(generic_free_count)}.", parameter
        )
    )
    if cases:
        sentence = "The rank drops, and the kind of answer changes, at %."
        remarks.append(
            format_sentence(
                sentence,
                join_list([format_sentence("$% = %$", parameter, case.value) for case in cases]),
            )
        )
    general_case._ending += remarks
    worked_solution._ending = [join_texts([make_bold(format_sentence("Summary.")), *summary], " ")]


def _create_case(worked_solution: WorkedSolution, value: object, parameter: Parameter) -> Case:
    heading = format_sentence("A general $%$.", parameter)
    if value is not None:
        heading = format_sentence("The case $% = %$.", parameter, value)
    opening = [make_bold(heading), *worked_solution._opening]
    case = Case(
        opening,
        worked_solution.start,
        worked_solution.steps,
        worked_solution._ending,
        worked_solution.result,
    )
    case.value = value
    return case


def _count_free_variables(solutions: SolutionSet) -> int | None:
    """Return the number of free variables, or None if there is no solution."""
    return None if solutions is None else len(solutions.directions)


def _describe_solutions(free_count: int | None) -> str:
    if not free_count:
        return "is no solution" if free_count is None else "is exactly one solution"
    return f"are many solutions, with {free_count} free variable{'s' if free_count > 1 else ''}"
