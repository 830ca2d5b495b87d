"""The descent algorithms, each an endless generator of its iterates, the start included."""

from collections.abc import Callable, Iterator
from itertools import count, islice
from typing import Any

import numpy as np

from linreg.descent.arguments import MOST_VALUES, problem
from linreg.inputs import Array, check_count, check_number
from linreg.progress import progress

Step = float | Callable[[int], float]
"""A constant step, or a function that gives the step at time t = 0, 1, 2, ..."""


def rss(X: Any, y: Any, w: Any) -> float:
    """L(w) = ‖y − Xw‖², for X of shape (n, d), y of shape (n,) and w of shape (d,).

    >>> rss([[1, 0], [0, 2]], [1, 2], [0, 0])
    5.0
    """
    X, y, w = problem(X, y, w)
    return float(np.sum((y - X @ w) ** 2))


def gradient(X: Any, y: Any, w: Any) -> Array:
    """∇L(w) = 2Xᵀ(Xw − y), of shape (d,).

    >>> gradient([[1, 0], [0, 2]], [1, 2], [0, 0])
    array([-2., -8.])
    """
    return _gradient(*problem(X, y, w))


def _gradient(X: Array, y: Array, w: Array) -> Array:
    return 2 * X.T @ (X @ w - y)


def batch(X: Any, y: Any, step: float, start: Any = None) -> Iterator[Array]:
    """w ← w − η∇L(w): gradient descent on L = RSS, from ``start`` or from zero.

    >>> first(batch([[1.0]], [8.0], step=0.25), 3).ravel()
    array([0., 4., 6., 7.])
    """
    X, y, w = problem(X, y, start)
    step = check_number(step, "step", low=0)
    while True:
        yield w
        w = w - step * _gradient(X, y, w)


def momentum(
    X: Any,
    y: Any,
    step: float,
    beta: float,
    start: Any = None,
) -> Iterator[Array]:
    """w ← w − η∇L(w) + β(w − previous w): the heavy ball on L = RSS, released at rest.

    >>> first(momentum([[1.0]], [8.0], step=0.25, beta=0.5), 3).ravel()
    array([ 0.,  4.,  8., 10.])
    """
    X, y, w = problem(X, y, start)
    step = check_number(step, "step", low=0)
    beta = check_number(beta, "beta", low=0, high=1)
    move = np.zeros_like(w)
    while True:
        yield w
        move = beta * move - step * _gradient(X, y, w)
        w = w + move


def mini_batch(
    X: Any,
    y: Any,
    step: Step,
    batch_size: int,
    start: Any = None,
    seed: int = 0,
) -> Iterator[Array]:
    """w ← w − η g, where g is the gradient of the *mean* squared error on a random batch.

    Rows are drawn with replacement. ``step`` is a number, or a function of t = 0, 1, 2, ...

    >>> run = mini_batch([1, 2, 3], [2, 4, 6], step=0.1, batch_size=2)
    >>> first(run, 50)[-1].round(6)
    array([2.])
    """
    X, y, w = problem(X, y, start)
    batch_size = check_count(batch_size, "batch_size", 1, MOST_VALUES // len(w))
    rng = np.random.default_rng(check_count(seed, "seed", 0))
    for t in count():
        yield w
        eta = check_number(step(t) if callable(step) else step, "step", low=0)
        rows = rng.integers(len(y), size=batch_size)
        w = w - eta * _gradient(X[rows], y[rows], w) / batch_size


def stochastic(X: Any, y: Any, step: Step, start: Any = None, seed: int = 0) -> Iterator[Array]:
    """w ← w − 2η xᵢ(xᵢᵀw − yᵢ) for one random row i: :func:`mini_batch` with batches of one.

    >>> run = stochastic([1, 2, 3], [2, 4, 6], step=0.1)
    >>> first(run, 50)[-1].round(6)
    array([2.])
    """
    return mini_batch(X, y, step, 1, start, seed)


def first(iterates: Iterator[Array], steps: int) -> Array:
    """w₀, w₁, ... after ``steps`` steps, as the rows of an array of shape (steps + 1, d).

    A diverging run is returned as it is, unless it grows too large for floating point.

    >>> first(batch([[1.0]], [1.0], step=1.5), 3).ravel()
    array([ 0.,  3., -3.,  9.])
    """
    path = [next(iterates)]
    steps = check_count(steps, "steps", 0, MOST_VALUES // len(path[0]))
    with np.errstate(over="raise", invalid="raise"):
        try:
            for w in progress(islice(iterates, steps), "descending", steps):
                path.append(w)
        except FloatingPointError:
            raise ValueError(
                f"The iterates overflowed at step {len(path)}: the run diverges. "
                "Use a smaller step, or ask for fewer steps."
            ) from None
    return np.array(path)
