"""The table that selects the solver for each domain."""

import math

from matrices.errors import DomainError, OperandError
from matrices.parameter import ParameterDomain
from matrices.protocols import Rows
from matrices.scalars.conversion import convert_to_entry
from matrices.scalars.decimals import DecimalDomain
from matrices.scalars.domain import Domain
from matrices.scalars.dual import DualDomain
from matrices.scalars.float32_adapter import LowPrecisionComplexDomain, LowPrecisionDomain
from matrices.scalars.floats import ComplexDomain, FloatDomain
from matrices.scalars.modular import CompositeModularDomain, ModularDomain
from matrices.scalars.mpmath_adapter import MpmathDomain
from matrices.scalars.rationals import RationalDomain
from matrices.scalars.surd import SurdDomain
from matrices.scalars.sympy_adapter import SympyDomain
from matrices.scalars.user import UserDomain
from matrices.solvers.dual import DualSolver
from matrices.solvers.floating import FloatingSolver
from matrices.solvers.generic import Solver
from matrices.solvers.modular import CompositeModularSolver
from matrices.solvers.parameter import ParameterSolver
from matrices.solvers.rational import RationalSolver
from matrices.solvers.truncated import TruncatedSolver
from matrices.solvers.user import SympySolver, UserSolver

SOLVERS: dict[type, type[Solver]] = {
    RationalDomain: RationalSolver,
    FloatDomain: FloatingSolver,
    ComplexDomain: FloatingSolver,
    LowPrecisionDomain: FloatingSolver,
    LowPrecisionComplexDomain: FloatingSolver,
    DecimalDomain: FloatingSolver,
    MpmathDomain: FloatingSolver,
    SurdDomain: Solver,
    ModularDomain: Solver,
    CompositeModularDomain: CompositeModularSolver,
    ParameterDomain: ParameterSolver,
    DualDomain: DualSolver,
    UserDomain: UserSolver,
    SympyDomain: SympySolver,
}


def create_solver(rows: Rows, domain: Domain, tolerance: object = None) -> Solver:
    if tolerance is None:
        return SOLVERS[type(domain)](rows, domain)
    untruncated_solver = SOLVERS[type(domain)](rows, domain, 0)
    threshold = validate_tolerance(tolerance)
    return TruncatedSolver(untruncated_solver, threshold) if threshold else untruncated_solver


def validate_tolerance(tolerance: object) -> float:
    try:
        number = math.nan if isinstance(tolerance, bool) else float(convert_to_entry(tolerance))
    except TypeError:
        raise OperandError(
            f"tolerance must be a real number or None, not {tolerance!r:.60}"
        ) from None
    except OverflowError, ValueError:  # beyond the range of floats, or a signalling NaN
        number = math.nan
    if not 0 <= number < 1:
        raise DomainError(f"tolerance must be at least 0 and below 1, not {tolerance!r:.60}")
    return number
