"""Measure linreg beside its peers, and print the figures as Markdown."""

import argparse
import importlib
import inspect
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

from threadpoolctl import threadpool_limits

from benchmarks import page
from benchmarks.harness import Comparison, compare

PAGE = Path(__file__).parent.parent / "book/back/benchmarks.md"
# Each module has either jobs() to compare, or a table() of its own.
TITLES = {
    "least_squares": "Least squares",
    "diagnostics": "Diagnostics",
    "descent": "Gradient descent",
    "penalised": "Ridge, the lasso and the elastic net",
    "analysis": "A whole analysis",
    "tables": "Reading files",
    "growth": "Ten times the rows",
    "startup": "Importing",
}
# Reading files wraps pandas' own parser, and cannot be twice as fast as that.
APART_FROM_THE_HEADLINE = ("tables",)


def main() -> None:
    options = _options()
    print(page.machine())
    sections = []
    counted: dict[str, list[Comparison]] = {}
    for area in options.areas or TITLES:
        module = importlib.import_module(f"benchmarks.{area}")
        lines = []
        # After the import, because the limit reaches only the libraries that are loaded.
        with threadpool_limits(1):
            for line in _section(area, module, options, counted):
                print(line, flush=True)
                lines.append(line)
        sections.append("\n".join(lines).strip())
    summary = list(_summary(counted, complete=not (options.areas or options.k)))
    print("", *summary, sep="\n\n")
    if options.write:
        PAGE.write_text(page.page(summary, sections), encoding="utf-8")


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("areas", nargs="*", metavar="area", help=f"any of: {', '.join(TITLES)}")
    parser.add_argument("-k", default="", metavar="TEXT", help="only jobs with this in their name")
    parser.add_argument("--seconds", type=float, default=0.3, help="time to spend on a job")
    parser.add_argument("--write", action="store_true", help=f"also write the book's {PAGE.name}")
    options = parser.parse_args()
    if unknown := sorted(set(options.areas) - set(TITLES)):
        parser.error(f"no such area: {', '.join(unknown)}; choose from {', '.join(TITLES)}")
    return options


def _section(
    area: str, module: ModuleType, options: argparse.Namespace, counted: dict[str, list[Comparison]]
) -> Iterator[str]:
    """The lines of one section, as they are measured. Its comparisons are added to ``counted``."""
    yield f"\n## {TITLES[area]}\n\n{inspect.getdoc(module)}\n"
    if not hasattr(module, "jobs"):
        yield from module.table(options.k)
        return
    yield page.header(page.COLUMNS)
    has_target = area not in APART_FROM_THE_HEADLINE
    for job in module.jobs():
        if options.k in job.name:
            comparison = compare(job, options.seconds)
            if has_target:
                counted.setdefault(area, []).append(comparison)
            yield page.row(comparison, has_target)


def _summary(counted: dict[str, list[Comparison]], complete: bool) -> Iterator[str]:
    if not complete:
        yield "These figures come from a part of the benchmark; `make bench` runs all of it."
    if counted:
        everything = [comparison for found in counted.values() for comparison in found]
        yield (
            "How much faster is `linreg` than the faster of scikit-learn and statsmodels? "
            f"**{page.headline(everything)}** Reading files, growth and import time are reported "
            "apart, at the end."
        )
        yield "\n".join(f"- {TITLES[a]}. {page.headline(found)}" for a, found in counted.items())


if __name__ == "__main__":
    main()
