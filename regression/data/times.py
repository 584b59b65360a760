"""Dates and durations as exact numbers of days.

>>> from datetime import date, timedelta
>>> convert_to_days(date(1970, 1, 11)), convert_to_days(timedelta(hours=6))
(Date(10, 1), Duration(1, 4))
"""

import sys
from fractions import Fraction
from typing import Any
lazy from datetime import date, datetime, timedelta

from matrices import containers

SECONDS_PER_DAY = 86_400
_TICKS_PER_DAY = {
    "W": Fraction(1, 7),
    "D": 1,
    "h": 24,
    "m": 1440,
    **{
        unit: SECONDS_PER_DAY * 1000**power
        for power, unit in enumerate(["s", "ms", "us", "ns", "ps", "fs", "as"])
    },
}


class Date(Fraction):
    """Days since 1970-01-01, in UTC."""

    __slots__ = ()


class Duration(Fraction):
    """A length of time in days."""

    __slots__ = ()


def convert_to_days(value: Any) -> object:
    """Return a date or a duration in days, None for NaT, and anything else unchanged.

    A time without a zone is taken as UTC.
    """
    if containers.is_missing(value) or not containers.is_time(value):
        return value
    if hasattr(value, "to_numpy"):  # pandas, whose nanoseconds Python's types would truncate
        value = value.to_numpy()
    if hasattr(value, "dtype"):
        return _convert_numpy_time(value)
    if isinstance(value, timedelta):
        return Duration(value // timedelta(microseconds=1), _TICKS_PER_DAY["us"])
    if isinstance(value, datetime):
        time_since_epoch = value.replace(tzinfo=None) - datetime(1970, 1, 1)
        time_since_epoch -= value.utcoffset() or timedelta()
        return Date(time_since_epoch // timedelta(microseconds=1), _TICKS_PER_DAY["us"])
    return Date((value - date(1970, 1, 1)).days) if isinstance(value, date) else value


def _convert_numpy_time(value: Any) -> object:
    if value != value:
        return None
    is_date = value.dtype.kind == "M"
    unit, unit_multiplier = sys.modules["numpy"].datetime_data(value.dtype)
    if unit not in _TICKS_PER_DAY:  # a month or a year starts on a date, but has no fixed length
        return _convert_numpy_time(value.astype("datetime64[D]")) if is_date else value
    ticks = int(value.astype("int64")) * unit_multiplier
    return (Date if is_date else Duration)(ticks, _TICKS_PER_DAY[unit])


def list_times(column: Any) -> list[object]:
    """Return the values of an array of dates or durations, with their nanoseconds."""
    name = containers.get_format_name(column)
    time_type = Duration if name.startswith("duration") else Date
    if hasattr(column, "to_physical") and name.startswith(("datetime", "duration")):  # Polars
        ticks, unit = column.to_physical().to_list(), column.dtype.time_unit
    elif hasattr(column, "to_pylist") and name.startswith(("timestamp", "duration")):  # Arrow
        ticks, unit = column.cast("int64").to_pylist(), column.type.unit
    else:
        return list(column.to_pylist() if hasattr(column, "to_pylist") else column)
    return [None if tick is None else time_type(tick, _TICKS_PER_DAY[unit]) for tick in ticks]


def format_duration(days: float | Fraction) -> str:
    """Return hours, minutes and seconds, to the microsecond.

    >>> format_duration(1.5), format_duration(Fraction(-1, 4 * 86_400))
    ('36:00:00', '-0:00:00.25')
    """
    seconds, microseconds = divmod(round(abs(Fraction(days)) * _TICKS_PER_DAY["us"]), 10**6)
    time_text = f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    return "-" * (days < 0) + time_text + f".{microseconds:06}".rstrip("0").rstrip(".")


def format_date(days: float | Fraction) -> str:
    """Return the date, with the time to the microsecond unless it is midnight.

    >>> format_date(20148), format_date(Fraction(1, 4 * 86_400))
    ('2025-03-01', '1970-01-01 00:00:00.25')
    """
    try:
        microseconds = round(Fraction(days) * _TICKS_PER_DAY["us"])
        timestamp = datetime(1970, 1, 1) + timedelta(microseconds=microseconds)
    except OverflowError:
        return f"day {float(days):.6g}"
    text = timestamp.isoformat(" ")
    return text.rstrip("0") if timestamp.microsecond else text.removesuffix(" 00:00:00")
