"""The syntax of numbers, dates and durations in text, by any regional convention."""

import re

MAX_LITERAL_LENGTH = 400
MONTHS = (
    "JANUARY", "FEBRUARY", "MARCH", "APRIL", "MAY", "JUNE",
    "JULY", "AUGUST", "SEPTEMBER", "OCTOBER", "NOVEMBER", "DECEMBER",
)  # fmt: skip
_MONTH = f"(?:{'|'.join(name[:3] for name in MONTHS)})[A-Z]{{0,6}}"  # also Januar and Marzo
_ENGLISH_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTHS) + "|SEPT"

# For text in upper case. The groups are the three parts of the date, then those of the time.
DATE = re.compile(
    rf"([0-9]{{1,4}}|{_MONTH})(?:\. ?|[-/ ])([0-9]{{1,2}}|{_MONTH})(?:[.,] ?|[-/ ])([0-9]{{1,4}})"
    r"(?:(?:,? +|T)([0-9]{1,2}):([0-9]{2})(?::([0-9]{2})(?:[.,]([0-9]+))?)?"
    r" ?([AP]M)? ?(Z|[+-][0-9:]{2,5})?)?"
)
_YEAR, _MONTH_NUMBER = "(?:1[6-9]|20)[0-9]{2}", "0[1-9]|1[0-2]"
# Each alternative has two groups: 1958-03, 1958M03, 1958 Mar; then 03/1958, Mar 1958, Mar-58.
YEAR_MONTH = re.compile(
    rf"({_YEAR})(?:[-/M]| (?=[A-Z]))({_MONTH_NUMBER}|{_ENGLISH_MONTH})"
    rf"|({_MONTH_NUMBER}|[1-9](?=/))[-/]({_YEAR})"
    rf"|({_ENGLISH_MONTH})[.,]?[- ]({_YEAR}|[0-9]{{2}})"
)
# The groups are the days, the sign of the rest, its two or three parts, and AM or PM.
DURATION = re.compile(
    r"(?:(-?[0-9]{1,6}) DAYS?,? )?([+-]?)([0-9]{1,6}):([0-5][0-9])"
    r"(?::([0-5][0-9]))?(?:[.,]([0-9]+))? ?([AP]M)?"
)
NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:([.,])[0-9]*)?|([.,])[0-9]+)(?:[eE][+-]?[0-9]+)?")
GROUPED_NUMBER = re.compile(
    r"[+-]?[1-9][0-9]{0,2}([.,'\u2019\s])[0-9]{3}(?:\1[0-9]{3})*(?:(?!\1)([.,])[0-9]*)?"
)

_ASCII_TRANSLATION = str.maketrans(
    {"\N{MINUS SIGN}": "-", "\N{EN DASH}": "-", "\N{EM DASH}": "-"}
    | {chr(code + 0xFEE0): chr(code) for code in b"0123456789+-.,%$()"}  # their full-width forms
)
# Per cent, per mille, and the currency signs. A dollar may name its country, as in US$.
_UNIT = r"[%\u2030\u00a2-\u00a5\u0e3f\u20a0-\u20c0\uffe5]|[A-Z]{0,2}\$"
_NUMBER_WITH_UNIT = re.compile(rf"([-+(]?)\s*({_UNIT})\s*(.+)|(.+?)\s*({_UNIT})([-)]?)")
_FOOTNOTE_MARK = re.compile(r"(?<=[0-9%]) ?(?:[*\u2020\u2021]{1,3}|\[[a-z]\])$")
_ACCOUNTING_NEGATIVE = re.compile(r"\(\s*([0-9.,].*?)\s*\)|([0-9.,].*)-")


def is_literal(text: str) -> bool:
    """Return whether ``text`` is a number, a date or a duration."""
    if len(text) > MAX_LITERAL_LENGTH:
        return False
    text = split_unit(remove_footnote_mark(normalize_text(text)))[0].upper()
    patterns = NUMBER, GROUPED_NUMBER, DATE, YEAR_MONTH, DURATION
    return any(pattern.fullmatch(text) for pattern in patterns)


def remove_footnote_mark(text: str) -> str:
    """Remove asterisks, daggers or a letter in square brackets from the end of a number."""
    return text if text[-1:].isdigit() else _FOOTNOTE_MARK.sub("", text)


def normalize_text(text: str) -> str:
    """Strip ``text``, and replace typographic signs and digits with ASCII."""
    return text.strip() if text.isascii() else text.strip().translate(_ASCII_TRANSLATION)


def split_unit(text: str) -> tuple[str, str]:
    """Return the number with any minus sign in front, and its currency or per cent sign.

    >>> split_unit("($1,200.50)"), split_unit("12- %")
    (('-1,200.50', '$'), ('-12', '%'))
    """
    unit = ""
    if match := _NUMBER_WITH_UNIT.fullmatch(text):
        parts = match.groups("")
        text, unit = parts[0] + parts[2] + parts[3] + parts[5], parts[1] + parts[4]
        if text == "-" and unit != "%":  # zero in a spreadsheet's accounting format
            text = "0"
    if match := _ACCOUNTING_NEGATIVE.fullmatch(text):
        text = "-" + (match[1] or match[2])
    return text, unit
