"""What all checks share. A message names the fault, and never the value that was expected."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linreg.inputs import Array

UNANSWERED = "This question, or one that it builds on, is not answered yet."


class NotYet(AssertionError):
    """An answer that needs more work."""

    def _render_traceback_(self) -> list[str]:
        # Jupyter shows this in place of a traceback, which would quote the lines of the check.
        return [f"Not yet. {self}"]


def check(test: Callable[..., None]) -> Callable[..., None]:
    """Make a test report a blank answer as blank, and say so when it passes."""

    @wraps(test)
    def run(*answers: Any) -> None:
        require(all(answer is not ... for answer in answers), UNANSWERED)
        try:
            test(*answers)
        except NotImplementedError:
            raise NotYet(UNANSWERED) from None
        print("Passed.")

    return run


def require(condition: Any, message: str) -> None:
    if not condition:
        raise NotYet(message)


def numbers(answer: Any, name: str, shape: tuple[int, ...] = (), hint: str = "") -> Array:
    """The answer as finite numbers of the given shape."""
    require(answer is not None, f"{name} is None. Is a `return` missing?")
    wanted = f"an array of shape {shape}" if shape else "one number"
    try:
        values = np.asarray(answer, dtype=float)
    except (TypeError, ValueError):
        raise NotYet(f"{name} should be {wanted}. {hint}".strip()) from None
    require(
        values.shape == shape,
        f"{name} should be {wanted}, but has shape {values.shape}. {hint}".strip(),
    )
    require(np.isfinite(values).all(), f"{name} holds NaN or infinity.")
    return values


def close(answer: ArrayLike, other: ArrayLike, tolerance: float = 1e-6) -> bool:
    return np.allclose(answer, other, rtol=tolerance, atol=1e-9)


def compare(
    answer: Array,
    expected: ArrayLike,
    slips: Mapping[str, ArrayLike],
    otherwise: str,
    tolerance: float = 1e-6,
) -> None:
    """Accept the expected value. Name the slip that explains any other, if one does."""
    if not close(answer, expected, tolerance):
        explanations = (text for text, slip in slips.items() if close(answer, slip, tolerance))
        raise NotYet(next(explanations, otherwise))


def dollars(
    answer: Any, name: str, thousands: ArrayLike, slips: Mapping[str, ArrayLike], otherwise: str
) -> None:
    """Compare an answer in dollars with values in thousands, allowing for rounding to a dollar."""
    values = numbers(answer, name, np.shape(thousands))
    slips = {"It is in thousands of dollars.": np.divide(thousands, 1000), **slips}
    named = {f"{name}: {text}": slip for text, slip in slips.items()}
    compare(values / 1000, thousands, named, f"{name}: {otherwise}", tolerance=2e-4)


def call(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call a student's function, which must leave its arrays as it found them."""
    copies = [a.copy() if hasattr(a, "copy") else a for a in arguments]
    result = function(*copies)
    for before, after in zip(arguments, copies, strict=True):
        require(
            not isinstance(before, np.ndarray) or np.array_equal(before, after),
            "Your function changes an array that it was given. `w -= ...` does that, and "
            "`w = w - ...` does not.",
        )
    return result


def trial_data(n: int = 24, p: int = 3) -> tuple[Array, Array]:
    """Correlated, uncentred features and a target, on which to try a student's function."""
    rng = np.random.default_rng([n, p])
    X = 2 + rng.normal(size=(n, p)) + rng.normal(size=(n, 1))
    return X, 5 + X @ np.linspace(2, -1, p) + rng.normal(size=n)


def with_ones(X: Array) -> Array:
    return np.column_stack([np.ones(len(X)), X])
