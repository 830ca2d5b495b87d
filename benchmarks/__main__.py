"""Run the ``jobs()`` of each module in this folder, and print the figures as Markdown."""

import argparse
import importlib
import inspect
import pkgutil
import platform
from importlib.metadata import version

from threadpoolctl import threadpool_limits

import benchmarks
from benchmarks.harness import HEADER, compare, headline, table_row

LIBRARIES = ("numpy", "scipy", "pandas", "scikit-learn", "statsmodels")


def main() -> None:
    modules = pkgutil.iter_modules(benchmarks.__path__)
    areas = [m.name for m in modules if m.name != "harness" and not m.name.startswith("_")]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("areas", nargs="*", metavar="area", help=f"any of: {', '.join(areas)}")
    parser.add_argument("-k", default="", metavar="TEXT", help="only jobs with this in their name")
    parser.add_argument("--seconds", type=float, default=1.0, help="time to spend on a job")
    options = parser.parse_args()
    if unknown := set(options.areas) - set(areas):
        parser.error(f"no such area: {', '.join(sorted(unknown))}; choose from {', '.join(areas)}")

    versions = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    print(f"Python {platform.python_version()} on {platform.machine()}, one thread; {versions}.")
    everything = []
    for area in options.areas or areas:
        module = importlib.import_module(f"benchmarks.{area}")
        title, note = area.replace("_", " ").capitalize(), inspect.getdoc(module) or ""
        print(f"\n## {title}\n\n{note}\n\n{HEADER}")
        comparisons = []
        # After the import, because the limit reaches only the libraries that are loaded.
        with threadpool_limits(1):
            for job in module.jobs():
                if options.k in job.name:
                    comparisons.append(compare(job, options.seconds))
                    print(table_row(comparisons[-1]), flush=True)
        print(f"\n{headline(comparisons)}")
        everything += comparisons
    print(f"\n## All jobs\n\n{headline(everything)}")


if __name__ == "__main__":
    main()
