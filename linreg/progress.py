"""A progress bar that appears only once a job has turned out to be long."""

from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")

QUIET_SECONDS = 3.0


def progress(
    items: Iterable[T], description: str, total: int | None = None, *, at_once: bool = False
) -> Iterable[T]:
    """Iterate over ``items``, with a bar on standard error after the first few seconds.

    A job that is known to be long can ask for its bar ``at_once``.
    """
    delay = 0 if at_once else QUIET_SECONDS
    return tqdm(items, desc=description, total=total, delay=delay, leave=False)
