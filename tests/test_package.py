"""The package stands without the book: it installs whole and imports little."""

import re
import subprocess
import sys
import zipfile

import pytest

import linreg
from booktools.notebooks import ROOT


def python(code, folder=ROOT):
    done = subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_wheel_holds_the_data_and_asks_for_no_book_tools(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path)
    shown = python("import linreg; print(len(linreg.datasets.sacramento()), linreg)", tmp_path)
    assert shown.startswith("932")
    assert tmp_path.name in shown
    assert (tmp_path / "linreg/datasets/data/LICENSE").exists()
    metadata = next(tmp_path.glob("*.dist-info/METADATA")).read_text(encoding="utf-8")
    needs = " ".join(line for line in metadata.splitlines() if line.startswith("Requires-Dist"))
    assert "numpy" in needs
    assert not any(tool in needs for tool in ("jupyter", "sphinx", "nbval", "scikit", "statsm"))


def test_fitting_a_line_loads_no_heavy_library():
    code = "import sys, linreg; linreg.ols([1, 2, 3], [2, 3, 7]); print(*sys.modules)"
    heavy = {"sympy", "matplotlib", "pandas", "scipy.stats", "sklearn", "statsmodels"}
    assert heavy.isdisjoint(python(code).split())


@pytest.mark.parametrize("name", linreg.__all__)
def test_every_public_name_loads_and_is_documented(name):
    assert getattr(linreg, name).__doc__


@pytest.mark.parametrize("name", linreg.__all__)
def test_every_public_name_is_in_the_reference(name):
    pages = [ROOT / "book/back" / page for page in ("reference.md", "authoring.md")]
    text = "".join(page.read_text(encoding="utf-8") for page in pages)
    assert re.search(rf":: linreg\.{name}\b", text)
