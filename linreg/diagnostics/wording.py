"""From statistics to sentences: what each check found, what it means and what to do next.

A p-value decides whether a pattern was detected, and its size whether it is worth acting on. The
sizes below are rules of thumb. No sentence says that an assumption holds.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from linreg.diagnostics.finding import Finding, Verdict
from linreg.diagnostics.residual_tests import SHAPIRO_WILK_ROWS, ResidualTest, Untestable
from linreg.estimators.least_squares import LeastSquaresFit
from linreg.estimators.polynomial import PolynomialFit
from linreg.inputs import listed
from linreg.prose import num, pct, sci

if TYPE_CHECKING:
    from linreg.diagnostics.diagnosis import Diagnosis

SIGNIFICANCE = 0.05
SLIGHT_CURVE = 0.01  # the share of RSS that one bend would remove
SLIGHT_CORRELATION = 0.05  # moves a standard error by at most about 5%
SLIGHT_SPREAD = 1.1  # the ratio of typical residuals between noisy and quiet rows
SLIGHT_SHAPE = 0.005  # 1 − W
WILD_RESIDUAL = 6  # normal errors go this far once in 500 million rows
HIGH_VIF = 10
NOTABLE_COOK, HIGH_COOK = 0.5, 1
FEW_DEGREES_OF_FREEDOM = 30

# A verdict, the evidence, its meaning and the advice.
Report = tuple[Verdict, str, str, str]

ORDER = (
    "Durbin–Watson depends on the order of the rows: it means something only if they are in "
    "order of time or place, and sorting by the target sets it off."
)


def linearity(diagnosis: "Diagnosis") -> Report:
    test = diagnosis.curvature
    verdict = _verdict(test, slight=test.effect < SLIGHT_CURVE)
    if verdict == "nothing found":
        meaning = "The test found no bend in the residuals along the fitted values."
        advice = "Plot the residuals against each feature, since the test tries only two shapes."
    else:
        meaning = (
            "The residuals follow a curve, so predictions are too high in some ranges and too low "
            f"in others. One bend would remove {_share(test.effect)} of the squared error."
        )
        advice = (
            "Plot the residuals against each feature. Add a squared term or an interaction where "
            "they bend, or take logarithms. Robust standard errors do not repair this."
        )
        if verdict == "slight":
            advice = "There is little to gain on average. Look at the ends of the residual plot."
    return verdict, f"{test}.", meaning, advice


def independence(diagnosis: "Diagnosis") -> Report:
    test = diagnosis.serial_correlation
    verdict = _verdict(test, slight=abs(test.effect) < SLIGHT_CORRELATION)
    if verdict == "nothing found":
        meaning = "The test found no link between the residuals of neighbouring rows."
        advice = "If rows come in groups that share an error, such as streets, cluster the errors."
    elif verdict == "slight":
        meaning = f"Neighbouring residuals have a correlation of only about {num(test.effect, 3)}."
        advice = "If the rows are a time series, see whether Newey–West standard errors differ."
    else:
        habit, fault = ("are alike", "small") if test.effect > 0 else ("alternate", "large")
        meaning = (
            f"Neighbouring residuals {habit} (correlation about {num(test.effect, 2)}). If the "
            f"errors do the same, classical standard errors are usually too {fault}."
        )
        advice = (
            "This fit's standard errors allow for correlation, which makes up for part of this. "
            if diagnosis.fit.covariance_type not in ("classical", "HC3")
            else 'If the order is real, use Newey–West errors: fit.with_covariance("newey-west"). '
        ) + "Look for a missing trend, season or neighbourhood."
    return verdict, f"{test}.", f"{meaning} {ORDER}", advice


def equal_variance(diagnosis: "Diagnosis") -> Report:
    test = diagnosis.breusch_pagan
    verdict = _verdict(test, slight=test.effect < SLIGHT_SPREAD)
    if verdict == "nothing found":
        meaning = "The test found no steady change in the residuals' spread along the features."
        advice = "Look at the scale–location plot: a spread that falls and rises again is missed."
        return verdict, f"{test}.", meaning, advice
    size = f"{num(test.effect, 2)} times" if test.effect < 100 else "over 100 times"
    meaning = (
        f"The spread changes with the features: residuals are {size} as large in the noisier rows "
        "as in the rest. That does not bias the weights, but classical standard errors can "
        "mislead, and prediction intervals are too narrow for noisy rows and too wide for quiet "
        "ones."
    )
    advice = (
        'Use HC3 standard errors: fit.with_covariance("HC3"). '
        if diagnosis.fit.covariance_type == "classical"
        else "This fit's robust standard errors already allow for it. "
    ) + "To repair prediction intervals, weight the rows or fit the logarithm of a positive target."
    return verdict, f"{test}.", meaning, advice


def normality(diagnosis: "Diagnosis") -> Report:
    test, n = diagnosis.shapiro_wilk, diagnosis.fit.n
    residuals = diagnosis.studentised_residuals.filled(0)
    furthest = _first_largest(np.abs(residuals))
    distance = abs(residuals[furthest])
    verdict = (
        "found" if distance > WILD_RESIDUAL else _verdict(test, slight=test.effect < SLIGHT_SHAPE)
    )
    evidence = f"{test}."
    if n > SHAPIRO_WILK_ROWS:
        evidence += f" Beyond {SHAPIRO_WILK_ROWS:,} rows this p-value errs on the large side."
    if verdict == "nothing found":
        meaning = "The test found no departure from a normal shape."
        return verdict, evidence, meaning, "Look at the two ends of the Q–Q plot."
    low, high = (np.count_nonzero(side * residuals > 1.96) / n for side in (-1, 1))
    meaning = (
        f"The residuals do not look normal: {pct(low, 1)} are below and {pct(high, 1)} above the "
        "range that should leave out 2.5% on each side. The furthest, "
        f"{_rows(diagnosis, [furthest])}, is {num(distance, 1)} standard deviations out. "
        "Prediction intervals rely on normality at any n; intervals for the weights rely on it "
        "less as rows are added."
    )
    advice = (
        "Repair any curve or unequal spread first, since both distort the shape. Then check the "
        "furthest rows for mistakes, and try the logarithm of a skewed, positive target."
    )
    return verdict, evidence, meaning, advice


def collinearity(diagnosis: "Diagnosis") -> Report:
    if not diagnosis.fit.design.full_rank:
        return (
            "found",
            "Some columns are exactly dependent, so their VIFs are infinite.",
            "Many sets of weights give the same fitted values, and the data cannot choose one.",
            "Fit with ols, whose error names the dependent columns, and drop the redundant ones.",
        )
    vif, names = diagnosis.vif, diagnosis.fit.names
    worst = _first_largest(vif)
    evidence = f"The largest VIF is {_size(vif[worst])}, for {names[worst]}."
    high = [names[j] for j in np.flatnonzero(vif.round(6) > HIGH_VIF)]
    if not high:
        meaning = f"No VIF is above {HIGH_VIF}, the usual mark of a nearly redundant feature."
        return "nothing found", evidence, meaning, "Judge each weight by the width of its interval."
    meaning = (
        f"Other features nearly reproduce {listed(high)} (VIF above {HIGH_VIF}). The standard "
        f"error for {names[worst]} is {_size(np.sqrt(vif[worst]))} times what it would be if they "
        "did not. This costs precision: the intervals are wide, not wrong."
    )
    advice = (
        "To predict rows like these, leave it. To read the weights, combine or drop overlapping "
        "features, which changes what the others mean, or use ridge."
    )
    if isinstance(diagnosis.fit, PolynomialFit):
        advice = "Powers of one feature usually overlap. Read the fitted curve, not single weights."
    return "found", evidence, meaning, advice


def influence(diagnosis: "Diagnosis") -> Report:
    distances = diagnosis.cooks_distance.filled(0)
    worst = _first_largest(distances)
    evidence = (
        f"The largest Cook's distance is {_size(distances[worst])}, for "
        f"{_rows(diagnosis, [worst])} (leverage {num(diagnosis.leverage[worst], 2)})."
    )
    strong, notable = (np.flatnonzero(distances.round(6) > c) for c in (HIGH_COOK, NOTABLE_COOK))
    alone = np.flatnonzero(diagnosis.leverage == 1)
    if not notable.size and not alone.size:
        meaning = "No single row moves the fit far, compared with its uncertainty."
        advice = "Look at the leverage plot: a cluster of odd rows can hide each of its members."
        return "nothing found", evidence, meaning, advice
    meanings, steps = [], []
    if notable.size:
        rows = _rows(diagnosis, notable[np.argsort(-distances[notable].round(6), kind="stable")])
        subject = rows if notable.size == 1 else f"any one of {rows}"
        meanings.append(f"Leaving out {subject} would move the fit noticeably.")
        steps.append(
            "Check for a mistake in the data. If there is none, report the fit with and without; "
            "influence alone is no reason to delete a row."
        )
    if alone.size:
        meanings.append(
            f"The leverage is 1 for {_rows(diagnosis, alone)}. The fit passes through such a row "
            "whatever its target is, so its Cook's distance, leave-one-out residual and HC3 term "
            "are undefined."
        )
        steps.append("Leverage 1 usually marks a category with one member: merge it with another.")
    verdict: Verdict = "found" if strong.size or alone.size else "slight"
    return verdict, evidence, " ".join(meanings), " ".join(steps)


def omitted_variables(_: "Diagnosis") -> Report:
    return (
        "not tested",
        "No test on the residuals can rule this out.",
        "A missing variable that moves with both a feature and the target shifts that feature's "
        "weight, and need leave no trace.",
        "Read each weight as a comparison between rows, not as the effect of a change.",
    )


TOPICS: dict[str, Callable[["Diagnosis"], Report]] = {
    "linearity": linearity,
    "independence": independence,
    "equal variance": equal_variance,
    "normality": normality,
    "collinearity": collinearity,
    "influence": influence,
    "omitted variables": omitted_variables,
}


def describe(diagnosis: "Diagnosis", topic: str) -> Finding:
    """The finding on a topic, or the reason why there is none."""
    try:
        return Finding(topic, *TOPICS[topic](diagnosis))
    except Untestable as reason:
        fit = diagnosis.fit
        advice = "Look at the residual plots instead."
        if fit.df_residual < 2:
            advice = "Collect more rows, or use fewer features."
        elif fit.is_exact:
            advice = "Check that the target is not a constant or a formula of the features."
        meaning = "The data say nothing about this either way."
        return Finding(topic, "not tested", str(reason), meaning, advice)


def caveat(fit: LeastSquaresFit) -> str:
    """What to keep in mind about all the findings together."""
    text = (
        "A test that finds nothing has not confirmed its assumption, and each raises a false "
        f"alarm about {pct(SIGNIFICANCE)} of the time."
    )
    if fit.df_residual < FEW_DEGREES_OF_FREEDOM:
        text += " With so few rows to spare, the p-values are rough and large faults can be missed."
    return text


def _verdict(test: ResidualTest, *, slight: bool) -> Verdict:
    if test.pvalue >= SIGNIFICANCE:
        return "nothing found"
    return "slight" if slight else "found"


def _first_largest(values: np.ndarray) -> int:
    """The position of the largest value. Rounding errors do not get to break a tie."""
    return int(np.argmax(values >= values.max() * (1 - 1e-6)))


def _rows(diagnosis: "Diagnosis", positions: "np.ndarray | list[int]") -> str:
    labels = [diagnosis.row_labels[i] for i in positions]
    return f"row{'s' if len(labels) > 1 else ''} {listed(labels)}"


def _size(value: float) -> str:
    if value < 0.005:
        return "below 0.01"
    if value >= 1e5:
        return sci(value)
    return num(value, 2 if value < 10 else 1)


def _share(value: float) -> str:
    return pct(value, 1) if value >= 0.001 else "less than 0.1%"
