r"""A sparse fit from a shortlist of the columns, without forming all of :math:`X^\top X`.

Solve the problem on the columns that pull hardest, and then take one pass over X to see whether any
other column breaks its condition. If none does, the answer is that of the whole problem. If some
do, they join the shortlist, and those that have stopped pulling leave it.
"""

from collections.abc import Iterator

import numpy as np

from linreg.inputs import Array
from linreg.solvers.following import follow
from linreg.solvers.gram import Columns, Gram, Mask, Squares
from linreg.solvers.optimality import MARGIN

LONGEST_BATCH = 10  # values of λ that share a shortlist and a pass
LEAST_ROOM = 48  # the strongest columns are listed: as many as are in use, and this many more
NEAR = 0.9  # a column that pulls with less than this share of λ₁/2 is not listed
MOST_SETBACKS = 30  # passes in a row that find a column missing


def screen(columns: Columns, lam1s: Array, lam2s: Array) -> Iterator[Array]:
    """The minimiser, of shape (p,), for each of some falling λ₁ at which it is not all zeros.

    >>> columns = Columns(np.eye(4), np.array([0.1, 3.0, 0.2, 0.3]))
    >>> list(screen(columns, lam1s=np.array([2.0]), lam2s=np.zeros(1)))
    [array([0., 2., 0., 0.])]
    """
    n, p = columns.shape
    w, pulls, shortlist = np.zeros(p), np.abs(columns.moment), _Shortlist(columns)
    longest, setbacks = LONGEST_BATCH, 0
    while len(lam1s) and setbacks < MOST_SETBACKS:
        count = int(np.count_nonzero(lam1s[:longest] >= lam1s[0] / 2))
        half_lam1s, used = lam1s[:count, None] / 2, int(np.count_nonzero(w))
        near = pulls >= NEAR * half_lam1s[-1]
        room = _room(used, n) * (2 if 1 < longest < LONGEST_BATCH else 1)  # if a batch ran out
        wanted = (w != 0) | (near & _strongest(pulls, used + room))
        # Take all the columns if the list is no longer short or, on tall data, will not stay so.
        if np.count_nonzero(near if n > p and used else wanted) > p / 2:
            break
        problem = shortlist.renew(wanted, by_rows=used > n and bool(lam2s.all()))
        found = follow(problem, lam1s[:count], lam2s[:count], w[shortlist.listed], rank=n - 1)
        weights = np.zeros((count, p))
        weights[:, shortlist.listed] = found

        all_pulls = np.abs(columns.transpose_times(columns.y - found @ shortlist.rows))
        missing = ((all_pulls > MARGIN * half_lam1s) & ~wanted).any(axis=1)
        right = int(missing.argmax()) if missing.any() else count
        yield from weights[:right]
        lam1s, lam2s = lam1s[right:], lam2s[right:]
        # Go on from the first answer that missed a column, and with a shorter batch if one did.
        longest, setbacks = min(2 * right + 1, LONGEST_BATCH), 0 if right else setbacks + 1
        w, pulls = weights[min(right, count - 1)], all_pulls[min(right, count - 1)]
    if len(lam1s):
        yield from follow(columns.primal if p <= 2 * n else columns, lam1s, lam2s, w, rank=n - 1)


def _room(used: int, n: int) -> int:
    """How many more than are in use: as many again at first, but fewer near the rank."""
    return max(LEAST_ROOM, min(used, n // 2), used // 2)


def _strongest(pulls: Array, count: int) -> Mask:
    """The ``count`` largest. Of those that tie for the last places, the earlier ones."""
    count = min(count, len(pulls))
    last = np.partition(pulls, -count)[-count]
    chosen = pulls > MARGIN * last
    tied = (~chosen & (MARGIN * pulls >= last)).nonzero()[0]
    chosen[tied[: count - np.count_nonzero(chosen)]] = True
    return chosen


class _Shortlist:
    """Some of the columns with their Gram matrix, in which only the new entries are computed."""

    def __init__(self, columns: Columns) -> None:
        self.columns, self.listed = columns, np.zeros(0, dtype=np.intp)
        self.rows = np.zeros((0, len(columns.y)))  # a row for each listed column
        self.matrix: Array | None = None

    def renew(self, wanted: Mask, by_rows: bool) -> Squares:
        """The problem on the wanted columns, in the order of ``listed``.

        ``by_rows`` asks for the form that has an equation for each row, and needs no Gram matrix.
        """
        kept, is_new = wanted[self.listed].nonzero()[0], wanted.copy()
        is_new[self.listed] = False
        added, k = is_new.nonzero()[0], len(kept)
        self.listed = np.concatenate((self.listed[kept], added))
        new = self.columns.take(added)
        self.rows = np.concatenate((self.rows[kept], new)) if k else new
        if by_rows:
            self.matrix = None
            return Columns(self.rows.T, self.columns.y)
        if self.matrix is None:
            matrix = self.rows @ self.rows.T
        else:
            matrix = np.empty((len(self.rows), len(self.rows)))
            matrix[:k, :k] = self.matrix.take(kept, axis=0).take(kept, axis=1)
            matrix[k:, :k], matrix[k:, k:] = new @ self.rows[:k].T, new @ new.T
            matrix[:k, k:] = matrix[k:, :k].T
        self.matrix = matrix
        return Gram(matrix, self.columns.moment[self.listed], self.columns.total)
