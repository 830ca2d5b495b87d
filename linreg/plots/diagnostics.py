"""The four diagnostic plots of chapter 10.

A plot of a million points is slow and solid ink. Beyond ``MOST_POINTS`` rows these draw a fixed
random sample and the most extreme rows; trend lines always use every row.
"""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator
from scipy import special

from linreg.diagnostics import Diagnosis
from linreg.diagnostics.wording import HIGH_COOK, NOTABLE_COOK
from linreg.inputs import Array
from linreg.plots.figures import Picture, figure, literal, show
from linreg.plots.marks import label, points
from linreg.plots.style import DATA, ERROR, FOCUS, GUIDE, PANEL, TRUTH

MOST_POINTS = 3000
EXTREMES = 15  # kept at each end of each axis
MOST_BINS, LEAST_ROWS_IN_A_BIN = 20, 8
MOST_NAMED_ROWS, LONGEST_LABEL = 3, 24


def residuals_against_fitted(diagnosis: Diagnosis) -> Figure:
    r"""Plot :math:`e_i` against :math:`\hat y_i`, with the mean residual in bins as a line.

    A bend speaks against linearity, and a fan against equal variance.

    >>> from linreg import diagnose, ols
    >>> residuals_against_fitted(diagnose(ols([1, 2, 3, 4], [1, 3, 2, 6]))).axes[0].get_xlabel()
    'fitted y'
    """
    fit = diagnosis.fit
    diagnosis.studentised_residuals  # noqa: B018 (an exact fit raises here, and says why)
    kind = "residual" if fit.data.weights is None else "weighted residual"
    fig, ax = _against_fitted(diagnosis, fit.fitted, fit.weighted_residuals, kind, "Residuals")
    ax.axhline(0, color=GUIDE, linewidth=1, zorder=0)
    return fig


def normal_qq(diagnosis: Diagnosis) -> Figure:
    r"""Plot the sorted studentised residuals against :math:`\Phi^{-1}((i - 1/2)/n)`.

    Normal errors follow the diagonal. Skew bends the points, and heavy tails make an S.

    >>> from linreg import diagnose, ols
    >>> normal_qq(diagnose(ols([1, 2, 3, 4], [1, 3, 2, 6]))).axes[0].get_xlabel()
    'normal quantile'
    """
    ordered = np.sort(diagnosis.studentised_residuals.compressed())
    n = len(ordered)
    ranks = np.arange(n)
    if n > MOST_POINTS:
        # Ranks that are evenly spread along the axis keep every point of the sparse tails.
        reach = special.ndtri(1 - 0.5 / n)
        shares = special.ndtr(np.linspace(-reach, reach, MOST_POINTS))
        ranks = np.unique((shares * n).astype(int))
    fig, ax = figure("normal quantile", "studentised residual", title="Normal Q–Q", size=PANEL)
    points(ax, special.ndtri((ranks + 0.5) / n), ordered[ranks])
    ax.axline((0, 0), slope=1, color=TRUTH, linewidth=1.5)
    return fig


def scale_location(diagnosis: Diagnosis) -> Figure:
    r"""Plot :math:`\sqrt{|r_i|}`, for studentised residuals :math:`r_i`, against :math:`\hat y_i`.

    With equal variance the line of bin means is level.

    >>> from linreg import diagnose, ols
    >>> scale_location(diagnose(ols([1, 2, 3, 4], [1, 3, 2, 6]))).axes[0].get_ylabel()
    '√|studentised residual|'
    """
    sizes = np.sqrt(np.abs(diagnosis.studentised_residuals.compressed()))
    fitted = diagnosis.fit.fitted[diagnosis.leverage < 1]
    fig, ax = _against_fitted(diagnosis, fitted, sizes, "√|studentised residual|", "Scale–location")
    ax.set_ylim(bottom=0)
    return fig


def leverage(diagnosis: Diagnosis) -> Figure:
    """Plot the studentised residuals against :math:`h_i`, with Cook's distance 1 as dashed curves.

    The most influential rows are named. Rows of leverage 1 have no studentised residual, and the
    title counts them.

    >>> from linreg import datasets, diagnose, ols
    >>> houses = datasets.four_houses()
    >>> fig = leverage(diagnose(ols(houses.area, houses.cost)))
    >>> [text.get_text() for text in fig.axes[0].texts]
    ['2']
    """
    rows = np.flatnonzero(diagnosis.leverage < 1)
    h, residuals = diagnosis.leverage[rows], diagnosis.studentised_residuals.compressed()
    hidden = diagnosis.fit.n - len(rows)
    title = f"Leverage ({hidden:,} at 1 not shown)" if hidden else "Leverage"
    fig, ax = figure("leverage", "studentised residual", title=title, size=PANEL)
    _scatter(ax, h, residuals)
    ax.axhline(0, color=GUIDE, linewidth=1, zorder=0)
    ax.margins(y=0.12)
    ax.set(xlim=(0, 1.08 * h.max() or 1), ylim=ax.get_ylim())
    ax.xaxis.set_major_locator(MaxNLocator(4))
    grid = np.linspace(0, min(ax.get_xlim()[1], 1), 200)[1:]
    bound = np.sqrt(HIGH_COOK * diagnosis.fit.rank * (1 - grid) / grid)
    ax.plot(grid, bound, grid, -bound, color=ERROR, linewidth=1, linestyle="--")
    distances = diagnosis.cooks_distance.compressed()
    notable = np.flatnonzero(distances > NOTABLE_COOK)
    for i in notable[np.argsort(-distances[notable])[:MOST_NAMED_ROWS]]:
        points(ax, h[i], residuals[i], FOCUS)
        name = _short(diagnosis.row_labels[rows[i]])
        label(ax, name, (h[i], residuals[i]), DATA, offset=(-5, 3))
    return fig


def panel(diagnosis: Diagnosis) -> Picture:
    """The four plots as one picture, with a caption on how to read them.

    >>> from linreg import diagnose, ols
    >>> len(panel(diagnose(ols([1, 2, 3, 4], [1, 3, 2, 6]))).uris)
    4
    """
    caption = (
        "In the residual plot, look for a bend or a fan; in the Q–Q plot, for points that leave "
        "the diagonal; in the scale–location plot, for a slope; and in the leverage plot, for rows "
        "beyond the dashed curves of Cook's distance 1, if those are in view."
    )
    if diagnosis.fit.n > MOST_POINTS:
        caption += (
            f" The points are a sample of the {diagnosis.fit.n:,} rows together with the most "
            "extreme ones. The lines use every row."
        )
    plots = (residuals_against_fitted, normal_qq, scale_location, leverage)
    alts = [
        "Residuals against fitted values.",
        "Sorted studentised residuals against normal quantiles, with the diagonal.",
        "The square root of each studentised residual's size against its fitted value.",
        "Studentised residuals against leverage.",
    ]
    topics = ("linearity", "normality", "equal variance", "influence")
    alts = [f"{alt} {diagnosis.finding(t).headline}." for alt, t in zip(alts, topics, strict=True)]
    return show(*(plot(diagnosis) for plot in plots), alt=alts, caption=caption)


def _against_fitted(
    diagnosis: Diagnosis, fitted: Array, values: Array, ylabel: str, title: str
) -> tuple[Figure, Axes]:
    fig, ax = figure(f"fitted {_short(diagnosis.fit.data.target)}", ylabel, title=title, size=PANEL)
    _scatter(ax, fitted, values)
    ax.plot(*_bin_means(fitted, values), color=ERROR)
    ax.xaxis.set_major_locator(MaxNLocator(4))
    for axis, shown in ((ax.xaxis, fitted), (ax.yaxis, values)):
        if 1e4 <= np.abs(shown).max() < min(1e9, 100 * np.ptp(shown)):
            axis.set_major_formatter(EngFormatter(sep=""))  # 250k fits where 250000 does not
    return fig, ax


def _scatter(ax: Axes, x: Array, y: Array) -> None:
    if len(x) > MOST_POINTS:
        sample = np.random.default_rng(0).choice(len(x), MOST_POINTS, replace=False)
        ends = [np.argpartition(v, EXTREMES)[:EXTREMES] for v in (x, -x, y, -y)]
        shown = np.unique(np.concatenate([sample, *ends]))
        x, y = x[shown], y[shown]
    points(ax, x, y)


def _bin_means(x: Array, y: Array) -> tuple[Array, Array]:
    """The means of x and y in bins of about equal count. Rows with the same x share a bin."""
    bins = int(min(MOST_BINS, len(x) // LEAST_ROWS_IN_A_BIN, np.sqrt(len(x)) / 2))
    if bins < 3:
        return np.empty(0), np.empty(0)
    which = np.searchsorted(np.quantile(x, np.arange(1, bins) / bins), x)
    counts = np.bincount(which)
    used = counts > 0
    return np.bincount(which, x)[used] / counts[used], np.bincount(which, y)[used] / counts[used]


def _short(name: object) -> str:
    text = " ".join(str(name).split())
    return literal(text if len(text) <= LONGEST_LABEL else text[: LONGEST_LABEL - 1] + "…")
