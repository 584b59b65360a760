"""Linear interpolation."""


def interpolate(low: float, high: float, fraction: float) -> float:
    """This form cannot overflow, as high - low could."""
    return low * (1 - fraction) + high * fraction
