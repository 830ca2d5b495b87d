"""A progress bar that appears only once a job has turned out to be long."""

from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")

QUIET_SECONDS = 3.0


def progress(items: Iterable[T], description: str, total: int | None = None) -> Iterable[T]:
    """Iterate over ``items``, with a bar on standard error after the first few seconds."""
    return tqdm(items, desc=description, total=total, delay=QUIET_SECONDS, leave=False)
