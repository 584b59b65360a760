"""Input limits. A call that exceeds one raises at once, and does not exhaust time or memory."""

from decimal import Decimal

from matrices.errors import LimitError, ShapeError

MAX_ENTRIES = 25_000_000
MAX_DIGITS = 4000  # and the maximum exponent, of a decimal number that is converted to a fraction
MAX_SPREAD = 8000  # powers of ten between the entries of a matrix that needs extended precision
MAX_POWER_BITS = 10_000_000  # of one entry of an exact matrix power
MAX_ROUNDED_EXPONENT = 10**100  # of a power of a floating-point matrix
MAX_DENOMINATOR_BITS = 20_000  # of the common denominator in an exact sum of data
MAX_EXACT_EIGEN_SIZE = 32  # rows; the characteristic polynomial costs n^4
MAX_RADICAND_DIGITS = 18  # after the removal of prime factors below 1000
MAX_SURD_TERMS = 64  # the number that six independent square roots generate
MAX_SURD_BITS = 200_000  # of an integer in a Surd that is multiplied
MAX_MODULUS_BITS = 2048
MAX_EIGEN_MODULUS = 100_000  # eigenvalues are found by testing every residue
MAX_DEGREE = 64  # of a polynomial in a parameter
MAX_ELIMINATION_DEGREE = 24  # of the minors in elimination with a parameter
MAX_PARAMETRIC_MATRIX_SIZE = 20  # min(rows, columns) in elimination with a parameter
MAX_FORMULA_LENGTH = 200  # characters of one entry in text
MAX_FORMULA_POWER = 32
MAX_ITERATIONS = 1_000_000
MAX_ITERATE_BITS = 20_000  # of an entry of an exact iterate
MAX_DERIVATIVE_DEPTH = 10  # nested calls; each at least doubles the cost


def check_size(row_count: int, column_count: int) -> None:
    if row_count < 1 or column_count < 1:
        raise ShapeError(
            f"a matrix needs at least one row and one column, not {row_count} x {column_count}"
        )
    if row_count * column_count > MAX_ENTRIES:
        raise LimitError(
            f"a {row_count} x {column_count} matrix exceeds the limit of {MAX_ENTRIES:,} entries"
        )


def check_digits(value: Decimal) -> None:
    """Reject a value such as 1e999999999, whose exact fraction would exhaust memory."""
    if abs(value.adjusted()) > MAX_DIGITS or len(str(value)) > MAX_DIGITS + 10:
        raise LimitError(
            f"{value:.3e} exceeds the limit for an exact number: "
            f"{MAX_DIGITS} digits, and an exponent within {MAX_DIGITS} of zero"
        )
