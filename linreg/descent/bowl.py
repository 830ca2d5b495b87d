"""The cost that :func:`linreg.gradient_descent` walks down: MSE(w) = ‖y − Zw‖²/n, standardised."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from linreg.inputs import Array

# Up to this many values, a standardised copy of X is small and saves time. A larger X is
# standardised a few rows at a time, as they are needed.
SMALL = 60_000


Place = tuple[Array, Array, float]
"""Some weights, with the gradient and the MSE there."""


@dataclass(frozen=True, eq=False)
class Bowl:
    """The data, with Z = (X − means)/scales; the Hessian 2ZᵀZ/n; and its extreme eigenvalues."""

    X: Array
    means: Array
    scales: Array
    y: Array
    centred: bool  # whether there is an intercept
    hessian: Array
    flattest: float
    steepest: float

    def rows(self, chosen: NDArray[np.int64]) -> Array:
        """Some rows of Z."""
        if self.X.size <= SMALL:
            return self._Z.take(chosen, axis=0)
        return self._standardise(self.X[chosen])

    def _blocks(self) -> Iterator[tuple[Array, Array]]:
        """All of Z and y, a few rows at a time."""
        height = SMALL // self.X.shape[1]
        for top in range(0, len(self.y), height):
            span = slice(top, top + height)
            yield self._Z if self.X.size <= SMALL else self._standardise(self.X[span]), self.y[span]

    @cached_property
    def _Z(self) -> Array:
        return np.ascontiguousarray(self._standardise(self.X))  # batches are drawn by row

    def _standardise(self, X: Array) -> Array:
        Z = X - self.means
        Z *= 1 / self.scales
        return Z

    def measure(self, w: Array) -> Place:
        """The gradient and the MSE from the rows themselves, free of the Hessian's rounding."""
        n, squares, total = len(self.y), 0.0, 0.0
        moment, sums = np.zeros((2, len(w)))
        for Z, y in self._blocks():
            errors = Z.dot(w) - y
            squares, total = squares + errors.dot(errors), total + errors.sum()
            moment, sums = moment + errors.dot(Z), sums + np.ones(len(Z)).dot(Z)
        # Rounding leaves the means a little off, and the intercept absorbs the errors' mean.
        bias = total / n if self.centred else 0.0
        return w, 2 / n * (moment - bias * sums), float(squares / n - bias**2)

    @cached_property
    def steepest_row(self) -> float:
        """2 max ‖zᵢ‖², the greatest curvature of any one row's squared error."""
        return 2 * max(float(np.einsum("ij,ij->i", Z, Z).max()) for Z, _ in self._blocks())

    def safe_step(self, batch_size: int | None) -> float:
        """A step that neither the whole bowl nor the noise of a batch can make diverge."""
        return 1 / (self.steepest + (self.steepest_row / batch_size if batch_size else 0))
