"""One true claim of each kind that the book needs, and a near miss that must fail."""

import pytest

from linreg import verify
from linreg.verify import (
    block,
    covariance,
    define,
    derivative,
    eq,
    expectation,
    eye,
    for_all,
    gradient,
    invertible,
    l1_norm,
    log,
    matrix,
    maximum,
    mean,
    nonzero,
    scalar,
    squared_norm,
    total,
    trace,
    vector,
)

n, d, p, q = map(verify.size, "ndpq")
i, j, t = verify.index("i", n), verify.index("j", d), verify.integer("t")
X, A, D, I = matrix("X", n, d), matrix("A", d, d), matrix("D", d, n), eye(d)
x, y, u, v, w = vector("x", n), vector("y", n), vector("u", d), vector("v", d), vector("w", d)
b, s, z = map(scalar, "bsz")
lam, eta, mu, sigma, top = (scalar(name, positive=True) for name in "lhmkM")
G = define("G", X.T @ X)
K, H, fit, full_rank = G + lam * I, X @ G.inv @ X.T, G.inv @ X.T @ y, invertible(G)
L = verify.Function("L", w, squared_norm(y - X @ w))

e = y[i] - b - s * x[i]
Sxx, Sxy, Syy = (total(i, (f[i] - mean(f)) * (g[i] - mean(g))) for f, g in [(x, x), (x, y), (y, y)])
noise = verify.random("e", n, mean=0, covariance=sigma**2 * eye(n))
guess = verify.random("f", mean=b, covariance=mu)
error = verify.random("g", mean=0, covariance=sigma**2)
Y = X @ w + noise
U, V = matrix("U", n, d, orthonormal=True), matrix("V", d, d, orthonormal=True)
S = matrix("S", d, d, diagonal=True)
svd = eq(X, U @ S @ V.T)
X1, X2, w1, w2 = matrix("X_1", n, p), matrix("X_2", n, q), vector("w_1", p), vector("w_2", q)
M1, r = eye(n) - X1 @ (X1.T @ X1).inv @ X1.T, y - X1 @ w1 - X2 @ w2
row = X.row(i)
h, without = row.T @ G.inv @ row, G - row @ row.T
soft = verify.sign(z) * maximum(abs(z) - lam, 0)
Z, step = block([[verify.ones(n), x]]), I - 2 * eta * G
rate = maximum(abs(1 - 2 * eta * mu), abs(1 - 2 * eta * top))

# name: (left side, sign, the right side that is true, one that is not, hypotheses...)
CLAIMS = {
    "expansion": (L(w), "=", y.T @ y - 2 * w.T @ X.T @ y + w.T @ G @ w, y.T @ y + w.T @ G @ w),
    "gradient": (L.gradient(v), "=", 2 * X.T @ (X @ v - y), 2 * X.T @ (X @ w - y)),
    "hessian": (L.hessian(w), "=", 2 * G, G),
    "quadratic form": (gradient(w.T @ A @ w, w), "=", (A + A.T) @ w, 2 * A @ w),
    "one partial": (derivative(w.T @ A @ w, w[j]), "=", ((A + A.T) @ w)[j], 2 * (A @ w)[j]),
    "inverse in a scalar": (derivative(K.inv, lam), "=", -(K.inv**2), K.inv**2, invertible(K)),
    "minimum": (
        L(w + v),
        ">=",
        L(w) + squared_norm(X @ v) / 2,
        L(w) + 2 * squared_norm(X @ v),
        eq(G @ w, X.T @ y),
    ),
    "solution": (w, "=", fit, X.T @ y, eq(G @ w, X.T @ y), full_rank),
    "idempotent": (H @ H, "=", H, eye(n), full_rank),
    "trace": (trace(eye(n) - H), "=", n - d, n, full_rank),
    "leverages": (total(i, H[i, i]), "=", d, n, full_rank),
    "null space": (X @ v, "=", 0, y, eq(G @ v, 0)),
    "pseudo-inverse": (G @ X.pinv @ y, "=", X.T @ y, X.pinv @ y),
    "no left inverse": (X @ X.pinv @ X @ v, "=", X @ v, X @ X.pinv @ y),
    "slope": (
        s,
        "=",
        Sxy / Sxx,
        -Sxy / Sxx,
        Sxx > 0,
        eq(total(i, e), 0),
        eq(total(i, x[i] * e), 0),
    ),
    "centred sum": (Syy, "=", total(i, y[i] ** 2) - n * mean(y) ** 2, y.T @ y - mean(y) ** 2),
    "fourth powers": (
        total(i, (2 * y[i]) ** 4),
        "=",
        16 * total(i, y[i] ** 4),
        16 * (y.T @ y) ** 2,
    ),
    "covariance": (covariance(G.inv @ X.T @ Y), "=", sigma**2 * G.inv, sigma**2 * G, full_rank),
    "residual variance": (
        expectation(squared_norm(Y - H @ Y)),
        "=",
        (n - d) * sigma**2,
        n * sigma**2,
        full_rank,
    ),
    "Gauss-Markov": (
        covariance((G.inv @ X.T + D) @ Y) / sigma**2,
        "=",
        G.inv + D @ D.T,
        G.inv,
        full_rank,
        eq(D @ X, 0),
    ),
    "bias and variance": (
        expectation((z + error - guess) ** 2),
        "=",
        (z - b) ** 2 + mu + sigma**2,
        (z - b) ** 2 + mu,
    ),
    "likelihood": (
        log(sigma**-n * verify.exp(-L(w) / 100)),
        "=",
        -n * log(sigma) - L(w) / 100,
        -L(w) / 100,
    ),
    "ridge bias": (K.inv @ G @ w - w, "=", -lam * K.inv @ w, lam * K.inv @ w, invertible(K)),
    "shrinkage": (
        K.inv @ v,
        "=",
        v / (mu + lam),
        v / mu,
        invertible(K),
        eq(G @ v, mu * v),
        nonzero(v),
    ),
    "definite": (v.T @ K @ v, ">", 0, v.T @ K @ v, nonzero(v)),
    "svd": (G.inv, "=", V @ S.inv**2 @ V.T, V.T @ S.inv**2 @ V, svd, full_rank, invertible(S)),
    "diagonal trace": (trace(S @ S), "=", total(j, S[j, j] ** 2), trace(S) ** 2),
    "singular values": (squared_norm(U @ S @ v), "=", total(j, (S[j, j] * v[j]) ** 2), v.T @ S @ v),
    "step interval": (eta, "<", 1 / mu, 1 / (2 * mu), abs(1 - 2 * eta * mu) < 1),
    "best step": (rate, ">=", (top - mu) / (top + mu), (top - mu) / top, mu <= top),
    "recursion": (step @ step**t @ v, "=", step ** (t + 1) @ v, step**t @ v),
    "sampled gradient": (expectation(row * y[i], over=i), "=", X.T @ y / n, X.T @ y),
    "bounded rows": (
        total(i, squared_norm(row) * (row.T @ v) ** 2),
        "<=",
        mu * squared_norm(X @ v),
        squared_norm(X @ v),
        for_all(i, squared_norm(row) <= mu),
    ),
    "Sherman-Morrison": (
        without.inv - G.inv,
        "=",
        G.inv @ row @ row.T @ G.inv / (1 - h),
        G.inv @ row @ row.T @ G.inv / (2 - h),
        full_rank,
        invertible(without),
        h < 1,
    ),
    "Frisch-Waugh-Lovell": (
        X2.T @ M1 @ X2 @ w2,
        "=",
        X2.T @ M1 @ y,
        X2.T @ y,
        invertible(X1.T @ X1),
        eq(X1.T @ r, 0),
        eq(X2.T @ r, 0),
    ),
    "soft threshold": (
        (s - z) ** 2 / 2 + lam * abs(s),
        ">=",
        (soft - z) ** 2 / 2 + lam * abs(soft),
        z**2 / 2,
    ),
    "subgradient": (l1_norm(v), ">=", u.T @ v, 1000 * u.T @ v, for_all(j, abs(u[j]) <= 1)),
    "augmented data": (
        squared_norm(block([y, verify.zeros(d)]) - block([X, verify.sqrt(lam) * I]) @ w),
        "=",
        L(w) + lam * squared_norm(w),
        L(w) + lam**2 * squared_norm(w),
    ),
    "written out": (Z.T @ y, "=", block([n * mean(y), x.T @ y]), block([x.T @ y, n * mean(y)])),
}


@pytest.mark.parametrize("name", CLAIMS)
def test_the_true_claim_is_proved_for_all_sizes(name):
    left, sign, right, _, *given = CLAIMS[name]
    assert verify.decide(verify.relation(left, sign, right), given=given).outcome == "proved"


@pytest.mark.parametrize("name", CLAIMS)
def test_the_near_miss_is_refuted_and_fools_neither_half_alone(name, prover_accepts):
    left, sign, _, wrong, *given = CLAIMS[name]
    statement = verify.relation(left, sign, wrong)
    assert verify.decide(statement, given=given).outcome == "refuted"
    assert not prover_accepts(statement, *given)
