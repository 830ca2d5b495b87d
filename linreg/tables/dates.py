"""One cell read as a date, with the day first and with the month first."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from linreg.tables.names import name_words

FIRST_TWO_DIGIT_YEAR = 1940

_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = {"sept": 9} | {
    spelling: number
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for spelling in (name, name[:3])
}
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:[\d:.]+Z?)?")  # a short cut, for speed
_TIME = re.compile(
    r"(?:t|\s+(?:at )?)(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)?"
    r" ?(?:z|utc|gmt|[ecmp][sd]t|ces?t|bst)? ?(?:([-+])(\d\d):?(\d\d)?)?"
)
_FILLER = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? |(?<=\d)(?:st|nd|rd|th)\b| of\b")
_QUARTER = re.compile(r"(\d{4})[- ]?q([1-4])|q([1-4])[- /]?(\d{4})")
# Each word is reduced to its shape: Y for four digits, n for one or two, M for a month's name.
_ORDERS = {
    "Ynn": ("ymd", "ymd"),
    "YMn": ("ymd", "ymd"),
    "nnY": ("dmy", "mdy"),
    "nnn": ("dmy", "mdy"),
    "nMY": ("dmy", "dmy"),
    "nMn": ("dmy", "dmy"),
    "MnY": ("mdy", "mdy"),
    "Mnn": ("mdy", "mdy"),
    "Yn": ("ym", "ym"),
    "YM": ("ym", "ym"),
    "nY": ("my", "my"),
    "MY": ("my", "my"),
}
LONGEST = 50


class Date(NamedTuple):
    """A cell's value if the day comes first, and if the month does; None if impossible."""

    day_first: datetime | None
    month_first: datetime | None
    remark: str = ""


NOT_A_DATE = Date(None, None)


def parse_date(text: str) -> Date:
    """Both readings of a tidied cell.

    >>> [f"{reading:%d %b %Y}" for reading in parse_date("01/02/2008")[:2]]
    ['01 Feb 2008', '02 Jan 2008']
    """
    if len(text) > LONGEST or not text.isascii():
        return NOT_A_DATE
    if _ISO.fullmatch(text):
        with suppress(ValueError):
            moment = datetime.fromisoformat(text.removesuffix("Z"))
            return Date(moment, moment)
    text, clock, remark = _split_time(text.lower())
    if quarter := _QUARTER.fullmatch(text):
        text = f"{quarter[1] or quarter[4]}-{3 * int(quarter[2] or quarter[3]) - 2}"
    words = re.split(r"[-/., ]+", _FILLER.sub("", text).rstrip("., "))
    shape = "".join(map(_shape, words))
    # These are more likely 2008.5 the number, or 1.2.10 the version.
    if shape in ("Yn", "nY") and not re.fullmatch(r"\d+[-/]\d+", text):
        return NOT_A_DATE
    if shape not in _ORDERS or (shape == "nnn" and "/" not in text and len(text) != 8):
        return NOT_A_DATE
    if "Y" not in shape:
        if len(words[-1]) != 2:
            return NOT_A_DATE
        remark = f"Two-digit years were put in {FIRST_TWO_DIGIT_YEAR}–{FIRST_TWO_DIGIT_YEAR + 99}."
    one, other = _ORDERS[shape]
    day_first = _assemble(words, one, clock)
    return Date(day_first, day_first if one == other else _assemble(words, other, clock), remark)


def _shape(word: str) -> str:
    if word.isdigit():
        return {1: "n", 2: "n", 4: "Y"}.get(len(word), "?")
    return "M" if word in _MONTHS else "?"


def _split_time(text: str) -> tuple[str, timedelta, str]:
    """The text without its time of day, that time, and a remark if it was moved to UTC."""
    match = _TIME.search(text)
    if not match or int(match[1]) > 24 or int(match[2]) > 59:
        return text, timedelta(), ""
    hour, minute, second, half, sign, zone_hours, zone_minutes = match.groups("")
    hours = int(hour) % 12 + 12 * (half == "pm") if half else int(hour)
    seconds = 3600 * hours + 60 * int(minute) + float(second or 0)
    offset = int(f"{sign}1") * (3600 * int(zone_hours or 0) + 60 * int(zone_minutes or 0))
    remark = "Times with an offset were converted to UTC." if offset else ""
    rest = f"{text[: match.start()]} {text[match.end() :]}"
    return rest.strip(), timedelta(seconds=seconds - offset), remark


def _assemble(words: list[str], order: str, clock: timedelta) -> datetime | None:
    parts = dict(zip(order, words, strict=True))
    year = int(parts["y"])
    if len(parts["y"]) == 2:
        year = FIRST_TWO_DIGIT_YEAR + (year - FIRST_TWO_DIGIT_YEAR) % 100
    try:
        month = _MONTHS.get(parts["m"]) or int(parts["m"])
        return datetime(year, month, int(parts.get("d", 1))) + clock
    except (ValueError, OverflowError):
        return None


def is_date(text: str) -> bool:
    """Whether a tidied cell is a date in either order."""
    return any(parse_date(text)[:2])


def names_a_date(name: str) -> bool:
    """Whether a column's name has "date" as a word: ``SaleDate`` has, ``candidates`` has not."""
    return not {"date", "datetime", "timestamp"}.isdisjoint(name_words(name))


def numbers_as_dates(numbers: NDArray[np.float64]) -> tuple[NDArray[np.datetime64], str] | None:
    """The dates that numbers stand for and the name of their form, if all fit one form."""
    present = numbers[~np.isnan(numbers)]
    if not present.size:
        return None
    low, high = present.min(), present.max()
    if low >= 1800_01_01 and high <= 2199_12_31 and not (present % 1).any():
        distinct, codes = np.unique(np.nan_to_num(numbers).astype(int), return_inverse=True)
        days = [parse_date(f"{d // 10000}-{d // 100 % 100}-{d % 100}")[0] for d in distinct]
        dates = np.array(days, "datetime64[us]")[codes]
        valid = np.array_equal(np.isnat(dates), np.isnan(numbers))
        return (dates, "year, month and day run together") if valid else None
    for least, most, origin, microseconds, form in (
        (10_000, 80_000, "1899-12-30", 86_400e6, "a spreadsheet's count of days"),
        (1e8, 5e9, "1970-01-01", 1e6, "seconds since 1970"),
        (1e11, 5e12, "1970-01-01", 1e3, "milliseconds since 1970"),
    ):
        if least <= low and high <= most:
            elapsed = np.round(numbers * microseconds, -3).astype("timedelta64[us]")
            return np.datetime64(origin, "us") + elapsed, form
    return None
