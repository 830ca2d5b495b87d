r"""Ridge regression's closed form, :math:`w = (G + \lambda I)^{-1}X^\top y` (chapter 12)."""

import numpy as np
from scipy.linalg.lapack import dpocon

from linreg.inputs import Array
from linreg.solvers.gram import WELL_CONDITIONED, Gram, Squares, shifted_cholesky
from linreg.solvers.spectrum import SIMILAR_UNITS, decompose

# An eigendecomposition costs about as much as this many Cholesky solves.
SOLVES_PER_SPECTRUM = 12


def ridge_weights(squares: Squares, lams: Array) -> Array:
    """The ridge weights for each λ; shape (L, p).

    A Gram matrix gives as many digits as its condition allows: see :func:`is_well_conditioned`.

    >>> ridge_weights(Gram(np.diag([3.0, 15.0]), np.array([2.0, 4.0]), 5.0), np.array([1.0]))
    array([[0.5 , 0.25]])
    """
    if isinstance(squares, Gram):
        return _solve_each(squares, lams)
    n, p = squares.shape
    if n <= p and is_well_conditioned(squares.dual, lams.min()):
        return squares.transpose_times(_solve_each(squares.dual, lams))
    return decompose(squares).weights(lams)


def is_well_conditioned(gram: Gram, lam: float, limit: float = WELL_CONDITIONED) -> bool:
    """Whether the condition number of G + λI is under ``limit``, in the units that suit it best.

    >>> twins = Gram(np.ones((2, 2)), np.ones(2), total=1.0)
    >>> is_well_conditioned(twins, 1e-3), is_well_conditioned(twins, 1e-12)
    (True, False)
    """
    diagonal = gram.matrix.diagonal()
    if lam > diagonal.sum() / limit:  # the trace bounds the largest eigenvalue
        return True
    lengths = np.sqrt(np.where(diagonal > 0, diagonal + lam, 1))
    cosines = gram.matrix / lengths / lengths[:, None]
    np.fill_diagonal(cosines, 1)
    norm = np.abs(cosines).sum(axis=0).max()
    factor = shifted_cholesky(cosines, 0.0)
    return factor is not None and bool(dpocon(factor, norm)[0] > 1 / limit)


def _solve_each(gram: Gram, lams: Array) -> Array:
    weights = np.zeros((len(lams), len(gram.moment)))
    varying = gram.norms.nonzero()[0]  # a column of zeros gets the weight 0, exactly
    if not varying.size:
        return weights
    if varying.size < len(gram.moment):
        gram = gram.restrict(varying)
    by_spectrum = np.zeros(len(lams), dtype=bool)
    if len(lams) > SOLVES_PER_SPECTRUM and gram.norms.max() <= SIMILAR_UNITS * gram.norms.min():
        mu, V = np.linalg.eigh(gram.matrix)
        by_spectrum = mu[0] + lams > mu[-1] / WELL_CONDITIONED
        along_v = (gram.moment @ V) / (mu + lams[by_spectrum, None])
        weights[np.ix_(by_spectrum, varying)] = along_v @ V.T
    # Cholesky's method, unlike the eigenvalues, is unharmed by columns in very different units.
    for i in (~by_spectrum).nonzero()[0]:
        weights[i, varying] = gram.solve(gram.moment, lams[i])[0]
    return weights
