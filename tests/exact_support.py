"""Matrices with a known Jordan form, and our exact numbers as SymPy's."""

import sympy

from matrices import Matrix


def as_sympy(value):
    """Through the printed text, so that is checked too."""
    if isinstance(value, Matrix):
        return sympy.Matrix([list(map(as_sympy, row)) for row in value])
    return sympy.sympify(str(value), locals={"i": sympy.I})


def scrambled(rng, core):
    """A similar integer matrix: each row operation is undone on the columns."""
    rows = [list(row) for row in core]
    for _ in range(2 * len(rows) if len(rows) > 1 else 0):
        (target, source), factor = rng.sample(range(len(rows)), 2), rng.choice([-1, 1])
        rows[target] = [a + factor * b for a, b in zip(rows[target], rows[source])]
        for row in rows:
            row[source] -= factor * row[target]
    return rows


def with_blocks(rng, size, *, quadratic, defective):
    """An integer matrix, and its Jordan blocks as pairs of a SymPy value and a size."""
    parts, blocks, left = [], [], size
    while left:
        if quadratic and left >= 2 and (not parts or rng.random() < 0.5):
            trace, product = rng.choice([(1, -1), (0, 1), (0, -2), (2, 5), (-1, 1), (3, -1)])
            cell = sympy.Matrix([[trace, -product], [1, 0]])
            values = [(trace + sign * sympy.sqrt(trace**2 - 4 * product)) / 2 for sign in (1, -1)]
        else:
            values = [sympy.Integer(rng.randint(-2, 3))]
            cell = sympy.Matrix(values)
        length = rng.randint(1, min(left // cell.rows, 3)) if defective else 1
        part = sympy.diag(*[cell] * length)
        for index in range(part.rows - cell.rows):
            part[index, index + cell.rows] = 1
        parts.append(part)
        blocks += [(value, length) for value in values]
        left -= part.rows
    blocks.sort(key=lambda block: (complex(block[0]).real, complex(block[0]).imag, -block[1]))
    return scrambled(rng, [list(map(int, row)) for row in sympy.diag(*parts).tolist()]), blocks
