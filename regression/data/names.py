"""The names of columns: defaults, quoting, and suggestions for a misspelled one."""

import re
from collections.abc import Iterable
lazy from difflib import get_close_matches

NAME_PATTERN = r"[^\W\d][\w.]*"
_MAX_LISTED_NAMES = 12


def generate_names(column_count: int) -> list[str]:
    """Return the names of columns that have none."""
    return ["x"] if column_count == 1 else [f"x{index}" for index in range(column_count)]


def quote_name(name: str) -> str:
    """Return ``name`` as a formula must write it."""
    is_identifier = re.fullmatch(NAME_PATTERN, name) and name != "pi"
    return name if is_identifier else "`" + name.replace("`", "``") + "`"


def suggest_name(name: str, known_names: Iterable[str], min_similarity: float = 0.6) -> str:
    """Return the end of a message that suggests the nearest known name, or "" if none is near."""
    spellings = {known_name.casefold(): known_name for known_name in known_names}
    closest_matches = get_close_matches(name.casefold(), spellings, n=1, cutoff=min_similarity)
    return (
        f"; did you mean {quote_name(spellings[closest_matches[0]])!r}?" if closest_matches else ""
    )


def join_names(names: list[str]) -> str:
    """Return "a, b and c". A long list is abbreviated."""
    if len(names) > _MAX_LISTED_NAMES:
        names = [*names[:8], f"{len(names) - 9} more", names[-1]]
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last
