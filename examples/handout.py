"""A handout: one worked problem of each kind, as a LaTeX document that needs no package.

    python -m examples.handout > handout.tex
    pdflatex handout.tex

Put your own problems in the list.
"""

from matrices import Matrix, explain

parse = Matrix.parse


def generate_problems():
    yield "Invert the matrix.", explain.inverse(parse("2 1 1; 1 3 2; 1 0 0"), pivoting="integer")
    yield "Find the reduced row echelon form.", explain.rref(parse("0 2 4; 1 1 1; 5 2 -1"))
    yield "Find all solutions.", explain.solve(parse("1 2 -1 1 | 3; 2 4 1 5 | 9"))
    yield "Find the determinant.", explain.determinant(parse("0 2 1; 3 1 4; 6 5 2"))
    yield "Find an LU factorization.", explain.lu(parse("2 1 1; 4 3 3; 8 7 9"))
    yield (
        "For which $k$ does the system have no solution, one or many?",
        explain.solve(parse("1 1 k | 1; 1 k 1 | 1; k 1 1 | 1", parameter="k")),
    )
    yield "Invert the key of a Hill cipher.", explain.inverse(parse("3 3; 2 5").mod(26))
    yield (
        "Solve without pivoting. The true solution is very near $(1, 1)$.",
        explain.solve(parse("0.0001 1 | 1; 1 1 | 2"), pivoting="none", digits=3),
    )
    yield (
        "Expand by cofactors.",
        explain.cofactor_expansion(parse("1 0 2 -1; 3 0 0 5; 2 1 4 -3; 1 0 5 2")),
    )
    yield "Solve by Cramer's rule.", explain.cramer(parse("2 1; 1 3"), [3, 5])
    yield "Find the four subspaces.", explain.subspaces(parse("1 2 3; 2 4 6; 1 1 1"))
    yield (
        "Find an orthonormal basis of the column space.",
        explain.gram_schmidt(parse("1 1 0; 1 0 1; 0 1 1"), normalize=True),
    )
    yield "Fit a line.", explain.least_squares(parse("1 0; 1 1; 1 2"), [6, 0, 0])
    yield "Find the eigenvalues and eigenvectors.", explain.eigen(parse("1 1; 1 0"))
    yield "Diagonalize.", explain.diagonalize(parse("1 3 3; -3 -5 -3; 3 3 1"))
    yield "Substitute back.", explain.solve(parse("2 1 | 3; 4 5 | 9"), method="back_substitution")
    yield "Multiply.", explain.product(parse("1 2; 3 -4"), parse("0 5; 1 -2"))
    yield "Are the vectors a basis?", explain.basis([[1, 0, 1], [2, 1, 0], [0, 1, -2]])
    yield "For which $b$ is $A x = b$ consistent?", explain.consistency(parse("1 2; 2 4; 3 7"))
    yield "Find a QR factorization.", explain.qr(parse("1 1; 1 0; 0 1"))
    yield "Find the Cholesky factor.", explain.cholesky(parse("4 2 2; 2 3 0; 2 0 5"))
    yield (
        "Diagonalize orthogonally.",
        explain.diagonalize(parse("2 1 1; 1 2 1; 1 1 2"), orthogonal=True),
    )
    yield "Find an SVD.", explain.svd(parse("3 0; 4 5"))
    yield "Find the Jordan form.", explain.jordan_form(parse("3 1; -1 1"))


def main():
    lines = [r"\documentclass{article}", r"\begin{document}"]
    for number, (question, worked) in enumerate(generate_problems(), 1):
        lines += [rf"\subsubsection*{{{number}. {question}}}", worked.latex()]
    document = "\n".join([*lines, r"\end{document}"])
    print(document)
    return document


if __name__ == "__main__":
    main()
