"""Mutation testing with mutmut, in a scratch copy: which changes to the code does no test notice?

    uv run --no-project --with mutmut==3.10.0 python tests/mutate.py \\
        /path/to/scratch 'linreg/verify/*' tests/verify linreg/verify --sample 200

The survivors are written to ``survivors.diff`` in the scratch folder. Run the command again to try
them against the tests as they are now; after a change to the package, start in a new folder.
This file is also the pytest plugin of that run.
"""

import argparse
import ast
import os
import re
import shutil
import subprocess
import sys
import time
from collections import Counter
from contextlib import redirect_stdout
from pathlib import Path
from random import Random

import hypothesis
import pytest

ROOT = Path(__file__).resolve().parents[1]
SECONDS_PER_TEST = 10  # of processor time, so that a busy machine does not make a mutant time out
MOST_BYTES = 4 * 2**30
# The kinds that are left out change a string's case, drop an argument or put None for a value.
SETTINGS = """[mutmut]
source_paths = linreg
only_mutate = {sources}
also_copy = booktools
    benchmarks
    conftest.py
    mutate.py
pytest_add_cli_args = -pmutate
    -pno:cacheprovider
    --assert=plain
    --tb=no
    -k not __mutmut_
pytest_add_cli_args_test_selection = {tests}
disable_mutation_types = string.lower
    string.upper
    argument.removal
    assignment
do_not_mutate_patterns = raise \\w+\\(
timeout_constant = 60
use_git_change_detection = false
"""


def undecorated(source):
    """``@d`` above ``def f`` as ``f = d(f)`` below it, since mutmut skips what is decorated."""
    lines, module = source.splitlines(), ast.parse(source)
    scopes = [module, *(node for node in module.body if isinstance(node, ast.ClassDef))]
    for node in (node for scope in scopes for node in scope.body):
        if isinstance(node, ast.FunctionDef) and len(node.decorator_list) == 1:
            (decorator,) = node.decorator_list
            if (text := ast.unparse(decorator)) not in ("classmethod", "staticmethod"):
                for k in range(decorator.lineno - 1, node.lineno - 1):
                    lines[k] = ""
                applied = f"{node.name} = {text}({node.name})"
                lines[node.end_lineno - 1] += "\n" + " " * node.col_offset + applied
    return "\n".join(lines) + "\n"


def copy(folder, *names):
    for name in names:
        if (ROOT / name).is_dir():
            caches = shutil.ignore_patterns("__pycache__")
            shutil.copytree(ROOT / name, folder / name, ignore=caches, dirs_exist_ok=True)
        else:
            shutil.copy(ROOT / name, folder)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="a scratch folder outside the checkout")
    parser.add_argument("sources", help="patterns of the files to mutate, joined by commas")
    parser.add_argument("tests", nargs="+", help="test files and folders")
    parser.add_argument("--sample", type=int, help="how many mutants to try; all by default")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    folder = options.folder.resolve()
    if folder.is_relative_to(ROOT):
        parser.error("the scratch folder must be outside the checkout")

    report, sources = folder / "survivors.diff", options.sources.split(",")
    if not report.exists():
        copy(folder, "linreg", "booktools", "benchmarks", "pyproject.toml")
        for path in (path for pattern in sources for path in folder.glob(pattern)):
            if path.suffix == ".py":
                path.write_text(undecorated(path.read_text("utf-8")), "utf-8")
    copy(folder, "tests", "conftest.py", "tests/mutate.py")
    os.chdir(folder)
    listed = {"sources": "\n    ".join(sources), "tests": "\n    ".join(options.tests)}
    Path("setup.cfg").write_text(SETTINGS.format(**listed))
    from mutmut import __main__ as mutmut  # reads the settings as it loads

    def mutants(names=()):
        return mutmut.collect_source_file_mutation_data(mutant_names=names)[0]

    if report.exists():
        names = re.findall(r"^# (\S+__mutmut_\d+):", report.read_text("utf-8"), re.MULTILINE)
    else:
        mutmut.copy_src_dir()
        with redirect_stdout(None):  # it lists every file
            mutmut.create_mutants(1)
        names = sorted(name for _, name, _ in mutants())
        print(f"{len(names)} mutants exist")
        Random(options.seed).shuffle(names)
        names = names[: options.sample]
    if not names:
        sys.exit("there are no mutants to try")
    command = [sys.executable, "-c", "from mutmut.__main__ import cli; cli()"]
    subprocess.run([*command, "run", "--max-children", "1", *names], check=True)

    statuses = mutmut.status_by_exit_code
    outcomes = [(name, statuses[code], file.path) for file, name, code in mutants(names)]
    diffs = [
        f"# {name}: {status}\n{mutmut.get_diff_for_mutant(name, path=path)}\n"
        for name, status, path in outcomes
        if status not in ("killed", "timeout")
    ]
    report.write_text("".join(diffs), "utf-8")
    print(dict(Counter(status for _, status, _ in outcomes)), "see", report)


def _mutant_is_active():
    return "__mutmut_" in os.environ["MUTANT_UNDER_TEST"]


def _renew_limits():
    import resource  # which Windows lacks, and the ordinary tests import this file

    if _mutant_is_active():
        ceiling = resource.getrlimit(resource.RLIMIT_CPU)[1]
        seconds = min(int(time.process_time()) + SECONDS_PER_TEST, ceiling)
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, ceiling))
        resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))


def _clear_caches():
    for name, module in list(sys.modules.items()):
        if name.startswith("linreg."):
            for value in list(vars(module).values()):
                if hasattr(type(value), "cache_clear"):
                    value.cache_clear()


def pytest_sessionstart():
    """A mutant runs in a fork of a process that has passed the tests: forget their results."""
    import linreg

    assert Path(linreg.__file__).is_relative_to(Path.cwd()), "the copy was not imported"
    _renew_limits()  # a mutant may hang while the test modules load
    _clear_caches()
    for name in [name for name in sys.modules if name.startswith("tests.")]:
        del sys.modules[name]
    # A failure is enough: there is no call to look for the smallest one.
    phases = [hypothesis.Phase.explicit, hypothesis.Phase.generate]
    hypothesis.settings.register_profile("mutants", hypothesis.settings(), phases=phases)
    hypothesis.settings.load_profile("mutants")


@pytest.hookimpl(tryfirst=True)
def pytest_generate_tests(metafunc):
    """Number the cases, because a mutant may change how they print."""
    for mark in metafunc.definition.iter_markers("parametrize"):
        mark.kwargs.pop("ids", None)


def pytest_runtest_setup():
    _renew_limits()
    if not _mutant_is_active():
        _clear_caches()  # or mutmut would not see every function that this test relies on


def pytest_sessionfinish(session):
    """A mutant that stops a test module from loading has been noticed."""
    if _mutant_is_active() and session.testsfailed:
        session.exitstatus = 1


if __name__ == "__main__":
    main()
