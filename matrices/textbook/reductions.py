"""Orthogonal reductions to Hessenberg, Schur and bidiagonal form."""

from typing import cast

from matrices.algorithms import bidiagonal
from matrices.algorithms.eigen import hessenberg
from matrices.algorithms.eigen.francis_qr import SchurForm
from matrices.algorithms.householder import Reflector, accumulate_reflectors
from matrices.explain.prose import format_sentence
from matrices.explain.worked import Step
from matrices.kernels import transpose
from matrices.matrix import Matrix
from matrices.protocols import Rows, Scalar, Vectors
from matrices.scalars.rounded import WorkingDomain
from matrices.textbook.problem import Problem
from matrices.textbook.steps import LogFactory, Result, build_band, create_result, create_step


class Hessenberg(Result[Matrix, Matrix]):
    """``q @ h @ q.T == m``, up to rounding, and h is zero below its subdiagonal."""

    _fields = ("q", "h")
    q: Matrix
    h: Matrix


def reduce_to_hessenberg(m: Matrix) -> Hessenberg:
    """Reduce the square matrix ``m`` by reflections from both sides.

    >>> print(reduce_to_hessenberg(Matrix([[1, 0, 0], [3, 1, 0], [4, 0, 1]])).h[:, 0].T)
    [ 1  -5  0 ]
    """
    problem = Problem(m, needs_root=True)
    problem.require_square("the Hessenberg form")
    size, domain = problem.row_count, problem.domain

    def run_loop(create_log: LogFactory) -> Hessenberg:
        log = create_log(_describe_reflection)
        h, reflectors = hessenberg.reduce_to_hessenberg(problem.rows, domain, log)
        q = transpose(accumulate_reflectors(reflectors, size, size, domain))
        return Hessenberg(problem.create_matrix(q), problem.create_matrix(h))

    return create_result("Hessenberg reduction", problem, run_loop)


def _describe_reflection(step: int, rows: Rows) -> Step:
    reason = f"Clear column {step + 1} below the subdiagonal, and reflect from the right too."
    return create_step(reason, "H", rows)


class Schur(Result[Matrix, Matrix]):
    """``q @ t @ q.T == m``, up to rounding. t is triangular, with the eigenvalues on its diagonal.

    For a real m, each complex pair remains as a 2 x 2 block.
    """

    _fields = ("q", "t")
    q: Matrix
    t: Matrix


def compute_schur(m: Matrix) -> Schur:
    """Run Francis's QR iteration on the square matrix ``m``. It may raise ConvergenceError.

    >>> t = compute_schur(Matrix([[4, 1], [2, 3]])).t
    >>> sorted([round(t[0, 0], 12), round(t[1, 1], 12)]), t[1, 0]
    ([2.0, 5.0], 0.0)
    """
    problem = Problem(m, needs_root=True)
    problem.require_square("the Schur form")

    def describe_sweep(start: int, end: int, shift: tuple[Scalar, Scalar], rows: Rows) -> Step:
        template = f"Sweep rows {start + 1} to {end + 1} with the shifts $%$ plus and minus $% i$."
        if not shift[1]:
            template = f"Sweep rows {start + 1} to {end + 1} with the double shift $%$."
        return create_step(format_sentence(template, *shift[: template.count("%")]), "T", rows)

    def run_loop(create_log: LogFactory) -> Schur:
        logs = create_log(_describe_reflection), create_log(describe_sweep)
        form = SchurForm(
            problem.rows, cast(WorkingDomain, problem.domain), with_vectors=True, logs=logs
        )
        log = create_log(create_step)
        if log:
            log("Each negligible subdiagonal entry has been set to zero.", "T", form.rows)
        for index in range(problem.row_count - 1):
            if form.rows[index + 1][index]:
                _, value, imaginary_part = form.solve_block(index)
                if not imaginary_part:
                    form.split_block(index, value)
                    if log:
                        log(
                            f"Rotate rows {index + 1} and {index + 2} to a triangle.",
                            "T",
                            form.rows,
                        )
        return Schur(problem.create_matrix(transpose(form.basis)), problem.create_matrix(form.rows))

    return create_result("Francis's QR iteration", problem, run_loop)


class Bidiagonal(Result[Matrix, Matrix, Matrix]):
    """``u @ b @ vt == m``, up to rounding. b is upper bidiagonal, or lower for a wide m."""

    _fields = ("u", "b", "vt")
    u: Matrix
    b: Matrix
    vt: Matrix


def reduce_to_bidiagonal(m: Matrix) -> Bidiagonal:
    """Reduce ``m`` by reflections from alternate sides. The signs are moved into u and vt.

    >>> print(reduce_to_bidiagonal(Matrix([[3, 0], [4, 5]])).b)
    [ 5  4 ]
    [ 0  3 ]
    """
    problem = Problem(m, needs_root=True)
    domain, is_wide = problem.domain, problem.row_count < problem.column_count
    columns = list(map(domain.conjugate, problem.rows)) if is_wide else transpose(problem.rows)

    def describe_reflection(reflectors: list[Reflector], block: Vectors) -> Step:
        """The loop holds only the ``block`` that is left, so put the finished band around it."""
        images = [reflector.image for reflector in reflectors]
        rows = [[domain.zero] * len(columns) for _ in columns[0]]
        for index, image in enumerate(images):
            rows[index // 2][(index + 1) // 2] = image.conjugate() if index % 2 else image
        is_from_left = len(images) % 2 == 1
        block = list(map(domain.conjugate, block)) if is_from_left else transpose(block)
        for row, entries in zip(reversed(rows), reversed(block)):
            row[len(row) - len(entries) :] = entries
        line = "column" if is_from_left != is_wide else "row"
        reason = f"Clear {line} {(len(images) + 1) // 2} outside the band."
        return create_step(reason, "B", domain.conjugate_transpose(rows) if is_wide else rows)

    def run_loop(create_log: LogFactory) -> Bidiagonal:
        log = create_log(describe_reflection)
        u, diagonal, superdiagonal, v = bidiagonal.reduce_to_bidiagonal(
            columns, domain, with_vectors=True, log=log
        )
        b = build_band(domain.real_domain, diagonal, superdiagonal)
        if is_wide:
            u, b, v = v, transpose(b), u
        if log := create_log(create_step):
            log("Move any signs into the orthogonal factors.", "B", b)
        return Bidiagonal(
            *map(problem.create_matrix, (transpose(u), b, list(map(domain.conjugate, v))))
        )

    return create_result("Golub-Kahan bidiagonalization", problem, run_loop)
