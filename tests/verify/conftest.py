from types import SimpleNamespace

import pytest

from linreg import verify
from linreg.verify.claims import Claim
from linreg.verify.prover import Prover


@pytest.fixture(scope="session")
def book():
    """The symbols that most of the book's claims are about."""
    n, d = verify.size("n"), verify.size("d")
    X, A = verify.matrix("X", n, d), verify.matrix("A", d, d)
    y, w, v = verify.vector("y", n), verify.vector("w", d), verify.vector("v", d)
    i, j, a = verify.index("i", n), verify.index("j", d), verify.scalar("a")
    return SimpleNamespace(n=n, d=d, X=X, A=A, y=y, w=w, v=v, i=i, j=j, a=a, G=X.T @ X)


@pytest.fixture(scope="session")
def prover_accepts():
    """The symbolic half of a check, with no instance to catch its mistakes."""

    def accepts(statement, *hypotheses):
        return Prover(statement, Claim(statement, hypotheses).assumptions).obstacle() is None

    return accepts
