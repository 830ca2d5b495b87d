"""One parameter of a figure, and the values that the reader can give it."""

import math
from collections.abc import Callable, Iterable
from numbers import Real
from typing import Any


class Slider:
    """A labelled slider with a stop at each of the given values.

    Parameters
    ----------
    label : str
        The parameter's name, in Markdown with ``$`` mathematics.
    values : iterable
        From left to right. They need not be evenly spaced, nor even numbers.
    start : optional
        The value at which the figure opens and is printed; by default, the first.
    format : str or callable, optional
        How a value is shown, as a template such as ``"{:.2f}"`` or as a function.

    Examples
    --------
    >>> slopes = [0.1, 0.2, 0.3]
    >>> slider = Slider("slope $w$", slopes, start=0.2, format="{:.2f}")
    >>> slider.texts, slider.start_index
    (['0.10', '0.20', '0.30'], 1)
    """

    def __init__(
        self,
        label: str,
        values: Iterable[Any],
        *,
        start: Any = None,
        format: str | Callable[[Any], str] | None = None,
    ) -> None:
        self.label = label
        self.values = list(values)
        if not label.strip() or len(self.values) < 2:
            raise ValueError(f"A slider needs a label and at least two values; see {label!r}.")
        if any(isinstance(value, Real) and math.isnan(value) for value in self.values):
            raise ValueError(f"The values of the slider {label!r} include NaN.")
        as_text = format.format if isinstance(format, str) else format or _plain
        self.texts = [as_text(value) for value in self.values]
        if len(set(self.texts)) < len(self.texts):
            raise ValueError(f"Two stops of the slider {label!r} read the same: show more digits.")
        self.start_index = 0 if start is None else self._find(start)

    def __repr__(self) -> str:
        return f"<Slider {self.label!r} from {self.texts[0]} to {self.texts[-1]}>"

    def _find(self, start: Any) -> int:
        if all(isinstance(value, Real) for value in (start, *self.values)):
            # A computed stop may miss the typed number by rounding: compare with the next nearest.
            (miss, index), (next_miss, _), *_ = sorted(
                (0 if value == start else abs(value - start), index)
                for index, value in enumerate(self.values)
            )
            if miss < 1e-6 * next_miss:
                return index
        elif start in self.values:
            return self.values.index(start)
        raise ValueError(f"start={start!r} is not one of the values of the slider {self.label!r}.")


def _plain(value: Any) -> str:
    return f"{value:zg}" if isinstance(value, float) else str(value)
