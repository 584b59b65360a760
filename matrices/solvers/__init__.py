"""Solvers: which algorithm runs for which number type. They take and return plain lists.

``generic.Solver`` implements every operation for an exact field. Each other class overrides what
differs for one family of domains, and ``selection.py`` has the table that picks the class.

    entries                     inverse                        rank, determinant and solve
    ints and Fractions          fraction-free Gauss-Jordan,    Bareiss
                                Bareiss above 8 rows
    floats, complex, Decimals   Gauss-Jordan, LU above 8 rows  LU, with iterative refinement
    Surd, Modular, Parameter,   Gauss-Jordan                   LU
    a user's type
    numbers with derivatives    that of the primal values, and then a derivative rule
"""
