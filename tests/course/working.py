"""Works through an assignment in this process, which is much quicker than in a kernel."""

import nbformat

from booktools.course import COURSE, SOLUTIONS

NAMES = [path.stem for path in SOLUTIONS]


def solution(name):
    return nbformat.read(COURSE / f"{name}.ipynb", 4)


def sign(notebook, student):
    cell(notebook, "student").source = f"STUDENT = {student!r}"
    return notebook


def cell(notebook, name):
    return next(cell for cell in notebook.cells if cell.id == name)


def work(notebook, *, illustrations=False, until=None):
    """Run the code cells, past any blank answer, and give each check's complaint, or None."""
    names, complaints = {}, {}
    for cell in notebook.cells:
        # Given cells, after the first question, only illustrate: no check depends on them.
        if cell.cell_type != "code" or (
            complaints and cell.id.startswith("cell") and not illustrations
        ):
            continue
        if cell.id.startswith("check"):
            complaints[cell.id] = None
        try:
            exec(cell.source, names)
        except NotImplementedError:
            assert cell.id.startswith("answer")
        except AssertionError as complaint:
            if cell.id not in complaints:
                raise
            complaints[cell.id] = str(complaint)
        if cell.id == until:
            break
    return complaints
