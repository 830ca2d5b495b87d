"""Columns that give the target away.

No statistic can tell whether a column is known before the target is, and a true cause may fit as
closely as a leak. What shows is the pattern of a column that was computed from the target: it
differs from a rescaled target by nothing but its own rounding, and the other columns, which do
predict the target, have nothing to add to it. Such a column is left out. Anything merely suspicious
is kept, with a warning.
"""

from collections.abc import Collection

import numpy as np
from scipy import special

from linreg.analysis.features import Feature, Features, take
from linreg.analysis.preparation import Recipe
from linreg.analysis.splits import thinned
from linreg.inputs import Array
from linreg.tables.messages import listing, quote

MIN_ROWS, SAMPLE = 20, 5_000
SUSPICIOUS, NEAR_COPY, FORMULA = 0.95, 0.999, 0.99999
SIGNIFICANT = 1e-3
IN_STEP = 0.9
EXACT = 1e-6  # of a column's spread: single precision is no finer
MAX_FACTORS = 200
ASK = "If so, and it would not be known for a new row, name it in exclude=[...]."


def giveaways(
    features: Features, target: Array, insisted: Collection[str]
) -> tuple[dict[str, str], list[str]]:
    """The columns to leave out, each with its reason, and the warnings for the reader."""
    if len(target) < MIN_ROWS or len(features) < 2:
        return {}, []
    sample = thinned(np.arange(len(target)), SAMPLE)
    features, y = take(features, sample), target[sample]
    numbers = {name: f.values for name, f in features.items() if f.values.dtype == float}
    forms, order = _forms(y), np.argsort(y, kind="stable")
    matches = {name: _best_match(x, y, forms) for name, x in numbers.items()}
    suspects = [
        name
        for name, (share, _) in matches.items()
        if share >= NEAR_COPY and _is_computed(numbers[name], y)
    ]
    others = {name: feature for name, feature in features.items() if name not in suspects}
    left_out, warnings = {}, []
    for name, (share, remainder) in matches.items():
        alone = (
            f"alone it reproduces {np.floor(share * 1000 + 1e-6) / 10:g}% of the target's variance"
        )
        if (
            name in suspects
            and name not in insisted
            and _explains(others, y)
            and not _explains(others, remainder)
        ):
            left_out[name] = f"gives the target away: {alone}"
            warnings.append(
                f"{quote(name)} was left out because it seems to give the target away: {alone}. If "
                "it really is known before the target is, list it in features=[...]."
            )
        elif share >= SUSPICIOUS:
            warnings.append(f"{quote(name)} may give the target away: {alone}. {ASK}")
        elif _moves_in_step(numbers[name][order], y[order]):
            warnings.append(
                f"{quote(name)} may give the target away: it puts nearly all rows in the same "
                f"order as the target does, or the reverse. {ASK}"
            )
    weaker = [name for name, (share, _) in matches.items() if share < NEAR_COPY]
    for name, feature in features.items():
        if feature.levels is not None and _is_banding(feature, y):
            warnings.append(
                f"{quote(name)} may give the target away: its levels cut the target into bands "
                f"that do not overlap. {ASK}"
            )
    if parts := _formula({name: numbers[name] for name in weaker}, y):
        warnings.append(
            f"The target is almost exactly a formula in {listing(parts, quoted=True)}, so one of "
            f"them may give the target away. {ASK}"
        )
    return left_out, warnings


def _standardised(values: Array) -> Array:
    centred = values - values.mean(axis=0)
    size = np.abs(centred).max(axis=0)
    centred = centred / np.where(size > 0, size, 1)  # first, so that the squares cannot overflow
    return centred / np.where(size > 0, centred.std(axis=0), 1)


def _best_match(x: Array, y: Array, forms_of_y: list[Array]) -> tuple[float, Array]:
    """The largest r² of x or log x with y or log y, and the residuals of that line."""
    known = ~np.isnan(x)
    best, remainder = 0.0, np.zeros(len(y))
    if known.sum() < MIN_ROWS:
        return best, remainder
    if not known.all():
        forms_of_y = _forms(y[known])
    for u in _forms(x[known]):
        for v in forms_of_y:
            r = float(u @ v) / len(u)
            if r**2 > best:
                best, remainder[known] = r**2, v - r * u
    return best, remainder * (best < 1 - 1e-13)


def _is_computed(x: Array, y: Array) -> bool:
    """Whether x is a + by or a + b log y, or y is a + b log x, up to the rounding of x."""
    x, y = x[~np.isnan(x)], y[~np.isnan(x)]
    step = _resolution(x)
    for k, u in enumerate(_forms(x)):
        for v in _forms(y):
            errors = u - v * (u @ v) / len(u)
            if errors.std() <= EXACT:
                return True
            # Rounding spreads its errors evenly over one step. The noise of a measurement has
            # tails, and has no reason to be of just that size.
            errors = errors * x.std()
            spans_a_step = k == 0 and 0.35 * step <= np.ptp(errors) <= 1.15 * step
            if spans_a_step and (errors.std() >= 0.2 * step or _is_often_exact(u, v)):
                return True
    return False


def _resolution(x: Array) -> float:
    """The largest step that divides every gap between the values; 0 if it is under a millionth."""
    for digits in range(7):
        scaled = (x - x.min()) * 10.0**digits
        if scaled.max() < 2**53 and np.abs(scaled - scaled.round()).max() < 1e-4:
            return float(np.gcd.reduce(scaled.round().astype(np.int64))) / 10.0**digits
    return 0.0


def _is_often_exact(u: Array, v: Array) -> bool:
    """Whether many rows lie exactly on one line: a share of a round price needs no rounding."""
    rise, run = np.diff(u), np.diff(v)
    moved = rise * run != 0
    slopes = rise[moved] / run[moved]
    return bool(np.isclose(slopes, np.median(slopes), rtol=1e-9, atol=0).mean() >= 0.2)


def _moves_in_step(x: Array, y: Array) -> bool:
    """Whether x keeps rising, or falling, with a sorted y. Unlike r², this survives a typo."""
    known = ~np.isnan(x)
    moves = np.sign(np.diff(x[known])) * np.sign(np.diff(y[known]))
    rises, falls = np.count_nonzero(moves > 0), np.count_nonzero(moves < 0)
    return bool(max(rises, falls) >= max(MIN_ROWS, IN_STEP * (rises + falls)))


def _forms(values: Array) -> list[Array]:
    forms = [values, np.log(values)] if values.min() > 0 else [values]
    return [_standardised(form) for form in forms]


def _explains(features: Features, y: Array) -> bool:
    """Whether any term of these columns is correlated with ``y``, after Bonferroni's correction."""
    y, r_squared = _standardised(y), []
    for encoder in Recipe.learn(features).encoders:
        terms = Recipe((encoder,)).matrix(features)
        r_squared += ((y @ _standardised(terms) / len(y)) ** 2).tolist()
    pvalue = special.betainc((len(y) - 2) / 2, 0.5, max(1 - max(r_squared, default=0), 0))
    return bool(pvalue * max(len(r_squared), 1) < SIGNIFICANT)


def _is_banding(category: Feature, y: Array) -> bool:
    """Whether each level holds a range of y that no other level enters."""
    level, y = category.values[~category.gaps], y[~category.gaps]
    seen = np.bincount(level) > 0
    if seen.sum() < 2 or len(y) < max(MIN_ROWS, 5 * seen.sum()):
        return False
    lows, highs = np.full(len(seen), np.inf), np.full(len(seen), -np.inf)
    np.minimum.at(lows, level, y)
    np.maximum.at(highs, level, y)
    return bool((np.sort(highs[seen])[:-1] <= np.sort(lows[seen])[1:]).all())


def _formula(numbers: dict[str, Array], y: Array) -> list[str]:
    """The columns of which the target is a weighted sum or a product, if there are such."""
    complete = {name: x for name, x in numbers.items() if np.isnan(x).mean() < 0.05}
    attempts = [(complete, y)]
    if y.min() > 0:
        logs = {name: np.log(x) for name, x in complete.items() if np.nanmin(x) > 0}
        attempts.append((logs, np.log(y)))
    for columns, response in attempts:
        if not 2 <= len(columns) <= MAX_FACTORS:
            continue
        X = np.column_stack(list(columns.values()))
        known = ~np.isnan(X).any(axis=1)
        if known.sum() < len(columns) + MIN_ROWS or np.ptp(response[known]) == 0:
            continue
        X, response = _standardised(X[known]), _standardised(response[known])
        weights = np.linalg.lstsq(X, response, rcond=1e-10)[0]
        if 1 - np.mean((response - X @ weights) ** 2) >= FORMULA:
            return [name for name, w in zip(columns, weights, strict=True) if abs(w) > 0.01]
    return []
