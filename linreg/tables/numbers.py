"""One cell read as a number, under each of the two conventions for the decimal mark."""

import re
import unicodedata
from math import isnan, nan
from typing import NamedTuple

_CODES = "USD|EUR|GBP|JPY|CNY|INR|CHF|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|BRL|MXN|ZAR"
CURRENCY = re.compile(rf"[A-Z]{{0,2}}\$|[€£¥₹₩₽₺₪]|{_CODES}|kr\.?|zł|Kč|Rs\.?")
_SYMBOLS = {"USD": "$", "US$": "$", "EUR": "€", "GBP": "£", "INR": "₹"}
POWERS_OF_TEN = {"k": 3, "K": 3, "m": 6, "M": 6, "bn": 9, "B": 9}
# Any other unit needs a space before it, so that codes such as 1Fam and 2nd stay words.
_ATTACHED = r"%|°[CF]?|[kmc]?m[23]?|[km]?g|lbs?|oz|ft[23]?|sqft|mi|ml|kWh?|ms|min|mph|[kKM]|bn"
_NUMBER = re.compile(
    rf"(?P<before>[-+(]?) ?(?P<currency>{CURRENCY.pattern})? ?(?P<inside>[-+(]?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?\.?)(?:[eE](?P<exponent>[-+]?[0-9]{1,3}))?"
    rf"(?P<unit> ?(?:{CURRENCY.pattern}|{_ATTACHED})| [^\W\d][^\d(),;]{{0,14}}[23]?)?"
    r"(?P<after>[-)]?)"
)
_WITH_POINT = re.compile(
    r"(?:\d*|[1-9]\d{0,2}([, '])\d{3}(?:\1\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?"
)
_UNMISTAKABLE = re.compile(r"-?[0-9]+(?:\.[0-9]{1,2}|\.[0-9]{4,})?")  # a short cut, for speed
_SIGNS = {"": "", "+": "", "-": "-", "()": "-"}
_TYPOGRAPHY = str.maketrans("−–’", "--'")
_SWAP_MARKS = str.maketrans(".,", ",.")
_UNGROUP = str.maketrans("", "", ", '")
LONGEST = 80


class Number(NamedTuple):
    """A cell's value if the decimal mark is a point, and if it is a comma; NaN if impossible."""

    point: float
    comma: float
    unit: str = ""


NOT_A_NUMBER = Number(nan, nan)


def parse_number(text: str) -> Number:
    """Both readings of a tidied cell.

    >>> parse_number("68.212")
    Number(point=68.212, comma=68212.0, unit='')
    >>> parse_number("(12,5 %)")
    Number(point=nan, comma=-0.125, unit='%')
    """
    if _UNMISTAKABLE.fullmatch(text):
        return Number(float(text), nan if "." in text else float(text))
    if not text.isascii():
        text = re.sub(r"(?<=\d)[²³]", "^", text)  # or normalising would turn 10² into 102
        text = unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)
    match = _NUMBER.fullmatch(text) if len(text) <= LONGEST else None
    if not match:
        return NOT_A_NUMBER
    before, currency, inside, digits, exponent, unit, after = match.groups("")
    sign = _SIGNS.get(before + inside + after)
    if sign is None:
        return NOT_A_NUMBER
    unit, power = unit.strip(), int(exponent or 0)
    if unit == "%":
        power -= 2
    elif currency and unit in POWERS_OF_TEN:
        unit, power = "", power + POWERS_OF_TEN[unit]
    point = _value(sign, digits, power)
    # Pounds and US dollars are not written with a decimal comma, so $1,200 has one reading.
    if currency in ("$", "£") and "," in digits and not isnan(point):
        comma = nan
    else:
        comma = _value(sign, digits.translate(_SWAP_MARKS), power)
    unit = _SYMBOLS.get(currency, currency) + unit if currency else _SYMBOLS.get(unit, unit)
    return Number(point, comma, unit)


def _value(sign: str, digits: str, power: int) -> float:
    if not _WITH_POINT.fullmatch(digits):
        return nan
    # The power goes in as text so that 7% is exactly the double nearest to 0.07.
    return float(f"{sign}{digits.translate(_UNGROUP)}e{power}")


def is_number(text: str) -> bool:
    """Whether a tidied cell is a number under either convention."""
    point, comma, _ = parse_number(text)
    return not (isnan(point) and isnan(comma))
