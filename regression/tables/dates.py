"""The parts of a date or a duration, as exact days."""

from datetime import datetime

from regression.data.literals import MONTHS
from regression.data.times import SECONDS_PER_DAY, Date, Duration


def create_date(year: str, month: str, day: str, *time: str) -> Date | None:
    """Return None if the date or time is invalid. A time without a zone is taken as UTC."""
    hour, minute, second, decimals, meridiem, zone = time or [""] * 6
    if month.isalpha():
        month = str(next(index for index, name in enumerate(MONTHS, 1) if name[:3] == month[:3]))
    try:
        time_text = f"{_count_hours(hour, meridiem):02}:{minute:0>2}:{second:0>2}{zone or 'Z'}"
        parsed_datetime = datetime.fromisoformat(f"{year}-{month:0>2}-{day:0>2}T{time_text}")
    except ValueError:
        return None
    scale = 10 ** len(decimals)
    return Date(
        int(parsed_datetime.timestamp()) * scale + int(decimals or 0), SECONDS_PER_DAY * scale
    )


def create_duration(days: str, sign: str, *time: str) -> Duration:
    """Raise ValueError for an hour past 12 with AM or PM."""
    hour, minute, second, decimals, meridiem = time
    minutes = _count_hours(hour, meridiem) * 60 + int(minute)
    ticks_per_day = SECONDS_PER_DAY * 10 ** len(decimals)
    ticks = int(f"{sign}{minutes * 60 + int(second or 0)}{decimals}")
    return Duration(int(days or 0) * ticks_per_day + ticks, ticks_per_day)


def _count_hours(hour: str, meridiem: str) -> int:
    if meridiem and int(hour) > 12:
        raise ValueError
    return int(hour) % 12 + 12 * (meridiem == "PM") if meridiem else int(hour or 0)
