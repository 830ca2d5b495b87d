import shutil

import nbformat
import pytest
from nbgrader.api import Gradebook

from booktools.course import generate, nbgrader
from tests.course.working import NAMES, cell, sign, solution, work


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("term")
    generate(folder)
    return folder


def released(folder, name):
    return nbformat.read(folder / "course" / name / f"{name}.ipynb", 4)


def secret_lines(name):
    for each in solution(name).cells:
        if each.id.startswith("answer"):
            text = each.source.split("# BEGIN SOLUTION")[1].split("# END SOLUTION")[0]
        elif each.id.startswith("written"):
            text = each.source
        else:
            continue
        # A line as short as "return w" turns up anywhere.
        yield from (line.strip() for line in text.splitlines() if len(line.strip()) > 25)


@pytest.mark.parametrize("name", NAMES)
def test_the_blank_version_fails_every_check(folder, name):
    complaints = work(sign(released(folder, name), "a1"))
    assert len(complaints) >= 4
    assert all("not answered yet" in complaint for complaint in complaints.values())


@pytest.mark.parametrize("name", NAMES)
def test_no_solution_is_handed_out(folder, name):
    notebooks = [released(folder, each) for each in NAMES]
    files = [path for path in (folder / "course" / name).rglob("*") if path.is_file()]
    assert [path.name for path in files if path.suffix != ".py"] == [f"{name}.ipynb"]
    text = "\n".join(
        [each.source for notebook in notebooks for each in notebook.cells]
        + [path.read_text("utf-8") for path in files]
    )
    secrets = list(secret_lines(name))
    assert len(secrets) > 20
    assert [line for line in [*secrets, "SOLUTION", "Mark scheme"] if line in text] == []
    assert not any(each.get("outputs") for each in released(folder, name).cells)


def test_marking_uses_the_students_own_town_and_the_original_checks(folder):
    name, marking = NAMES[0], folder / "marking"
    notebook = sign(released(folder, name), "a-friend")
    for answer in ("answer-1", "answer-2", "answer-4"):
        cell(notebook, answer).source = cell(solution(name), answer).source
    cell(notebook, "check-3").source = "pass"
    submitted = marking / "submitted" / "a1" / name
    shutil.copytree(folder / "course" / name, submitted)
    (submitted / "coursework" / "least_squares.py").write_text("")
    nbformat.write(notebook, submitted / f"{name}.ipynb")

    nbgrader(marking, "autograde", name)

    with Gradebook(f"sqlite:///{marking / 'gradebook.db'}", "linear-regression") as gradebook:
        grades = gradebook.find_submission_notebook(name, name, "a1").grades
        assert {grade.name: grade.score for grade in grades if grade.score} == {
            "check-1": 3,
            "check-2": 2,
        }
    marked = nbformat.read(marking / "autograded" / "a1" / name / f"{name}.ipynb", 4)
    assert "Town(student='a1')" in cell(marked, "cell-2").outputs[0].text
    (only_line,) = cell(marked, "check-3").outputs[0].traceback
    assert only_line.startswith("Not yet.")
