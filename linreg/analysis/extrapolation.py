"""Whether a new row is like the rows that were fitted."""

from dataclasses import dataclass, replace

import numpy as np

from linreg.analysis.features import Features, Mask
from linreg.analysis.preparation import ENOUGH_GAPS, Category, Encoder
from linreg.inputs import Array
from linreg.tables.messages import quote

BLOCK = 20_000


@dataclass(frozen=True)
class Cloud:
    """The cloud of numeric terms, in which a row's distance from the centre is its leverage.

    A row can be within the range of every column and still be far outside: six bedrooms in 700
    square feet. ``edge`` is the largest leverage of a fitted row, each judged by the other rows, so
    a new row of the same kind passes it about once in n times.
    """

    is_measure: Mask
    centre: Array
    scale: Array
    axes: Array
    variances: Array
    edge: float

    @classmethod
    def learn(cls, X: Array, is_measure: Mask) -> "Cloud":
        Z = X[:, is_measure]
        centre = Z.mean(axis=0)
        Z -= centre
        scale = np.sqrt(np.einsum("ij,ij->j", Z, Z))
        Z /= scale
        if Z.shape[1] <= len(Z):
            variances, axes = np.linalg.eigh(Z.T @ Z)
        else:
            axes, singular, _ = np.linalg.svd(Z.T, full_matrices=False)
            variances = singular**2
        # A slight ridge keeps leverage below 1. With few rows to a column it must be a real one.
        ridge = 1e-8 if 2 * Z.shape[1] < len(Z) else 1.0
        cloud = cls(is_measure, centre, scale, axes, np.maximum(variances, 0) + ridge, 0.0)
        h = min(cloud.leverage(X).max() + 1 / len(X), 1 - 1e-9)
        return replace(cloud, edge=h / (1 - h))

    def leverage(self, X: Array) -> Array:
        blocks = np.array_split(X, len(X) // BLOCK + 1)
        return np.concatenate([self._leverage(block) for block in blocks])

    def _leverage(self, X: Array) -> Array:
        Z = (X[:, self.is_measure] - self.centre) / self.scale
        along = (Z @ self.axes) ** 2
        h = along @ (1 / self.variances)
        if self.axes.shape[1] < self.axes.shape[0]:  # directions in which no fitted row varies
            h += (Z**2).sum(axis=1) - along.sum(axis=1)
        return h


def remarks(features: Features, encoders: list[Encoder], far: Mask) -> tuple[Mask, Array]:
    """Which rows are extrapolations, and a note for each on that and on any value filled in."""
    outside, notes = np.zeros(len(far), dtype=bool), np.full(len(far), "", dtype=object)
    for encoder in encoders:
        feature, name = features[encoder.column], quote(encoder.column)
        beyond = encoder.outside(feature)
        outside |= beyond
        if isinstance(encoder, Category):
            notes[beyond] += f"{name} has a level that was not fitted; "
        else:
            notes[beyond] += f"{name} is outside the fitted range; "
        notes[feature.gaps & _is_news(encoder)] += f"{name} is missing; "
    notes[far & ~outside] += "this combination of values is unlike any fitted row; "
    written = notes != ""
    notes[written] = [note.removesuffix("; ") for note in notes[written]]
    return outside | far, notes


def _is_news(encoder: Encoder) -> bool:
    """A gap is worth a note unless it is a common level of a category, such as "no garage"."""
    return not isinstance(encoder, Category) or encoder.gaps < ENOUGH_GAPS
