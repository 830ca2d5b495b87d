r"""The lasso as chapter 13 solves it by hand: two iterations built on the soft threshold.

Both minimise :math:`F(\mathbf w) = \|\mathbf y - \mathbf{Xw}\|^2 + \lambda\|\mathbf w\|_1` with no
intercept, so centre X and y first. They run for ever and check nothing as they go; take what you
need with ``itertools.islice``. For an answer rather than a lesson, use :func:`linreg.lasso`.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linreg.inputs import Array, check_number, read_data


def soft_threshold(z: ArrayLike, tau: ArrayLike) -> Array:
    r""":math:`S_\tau(z) = \operatorname{sign}(z)\max(|z| - \tau, 0)`, entry by entry.

    It moves z towards 0 by τ ≥ 0, and stops there.

    Parameters
    ----------
    z : array-like
        The numbers to shrink.
    tau : float or array-like
        The threshold τ: one for all, or one for each entry.

    Returns
    -------
    ndarray

    Examples
    --------
    >>> soft_threshold([-3, -0.5, 0.5, 3], 1)
    array([-2.,  0.,  0.,  2.])
    """
    z, tau = np.asarray(z, dtype=np.float64), np.asarray(tau, dtype=np.float64)
    if np.isnan(z).any() or not (tau >= 0).all():
        raise ValueError("z must have no missing values, and tau must be at least 0.")
    return z - np.clip(z, -tau, tau)


def coordinate_descent(X: ArrayLike, y: ArrayLike, lam: float) -> Iterator[Array]:
    r"""Set :math:`w_j \leftarrow S_{\lambda/2}(\mathbf X_j^\top \mathbf r_j)/\|\mathbf X_j\|^2` for
    each j in turn.

    Here :math:`\mathbf r_j` is the residual with column j left out.

    Parameters
    ----------
    X : array-like of shape (n, p)
        The features, centred.
    y : array-like of shape (n,)
        The response, centred.
    lam : float
        The penalty λ ≥ 0.

    Yields
    ------
    ndarray of shape (p,)
        The weights: first zeros, then after each sweep over the columns.

    Examples
    --------
    >>> from itertools import islice
    >>> list(islice(coordinate_descent([[1, 0], [0, 1]], [3, 0.5], lam=2), 2))
    [array([0., 0.]), array([2., 0.])]
    """
    X, y, lam = _read(X, y, lam)
    w, residuals = np.zeros(X.shape[1]), y.copy()
    while True:
        yield w.copy()
        for j, column in enumerate(X.T):
            if column.any():
                partial = residuals + w[j] * column
                w[j] = soft_threshold(column @ partial, lam / 2) / (column @ column)
                residuals = partial - w[j] * column


def proximal_gradient(
    X: ArrayLike, y: ArrayLike, lam: float, step: float | None = None
) -> Iterator[Array]:
    r"""Repeat :math:`\mathbf w \leftarrow S_{\eta\lambda}(\mathbf w
    + 2\eta \mathbf X^\top(\mathbf y - \mathbf{Xw}))`.

    Parameters
    ----------
    X : array-like of shape (n, p)
        The features, centred.
    y : array-like of shape (n,)
        The response, centred.
    lam : float
        The penalty λ ≥ 0.
    step : float, optional
        The step η. By default it is :math:`1/(2\mu_{\max})`, the longest for which chapter 13
        proves convergence. One that is too long diverges, and ends in a ``ValueError`` when the
        weights overflow.

    Yields
    ------
    ndarray of shape (p,)
        The weights: first zeros, then after each step.

    Examples
    --------
    >>> from itertools import islice
    >>> list(islice(proximal_gradient([[1, 0], [0, 1]], [3, 0.5], lam=2, step=0.25), 3))
    [array([0., 0.]), array([1., 0.]), array([1.5, 0. ])]
    """
    X, y, lam = _read(X, y, lam)
    step = _safe_step(X) if step is None else _read_step(step)
    w = np.zeros(X.shape[1])
    while True:
        yield w.copy()
        gradient = -2 * (X.T @ (y - X @ w))
        downhill = w - step * gradient
        if not np.isfinite(downhill).all():
            raise ValueError(f"The weights overflowed: the step {step:g} is too long.")
        w = soft_threshold(downhill, step * lam)


def _safe_step(X: Array) -> float:
    mu_max = float(np.linalg.norm(X, 2)) ** 2
    return 1 / (2 * mu_max) if mu_max else 1.0


def _read_step(step: float) -> float:
    return check_number(step, "step", low=0, strict=True)


def _read(X: Any, y: Any, lam: float) -> tuple[Array, Array, float]:
    data = read_data(X, y)
    return data.X, data.y, check_number(lam, "lam", low=0)
