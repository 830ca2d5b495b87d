"""Generate the students' assignments from the solution notebooks in ``course/``.

FOLDER/course gets what is handed out, and nothing else. FOLDER/marking is an nbgrader course
directory, with the solutions and the gradebook. Submissions and marks survive a second run.
"""

import argparse
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from booktools.notebooks import ROOT

COURSE = ROOT / "course"
SOLUTIONS = sorted(COURSE.glob("*.ipynb"))


def nbgrader(marking: Path, *arguments: str) -> None:
    """Run an nbgrader command in a course directory, and raise if it fails."""
    command = [sys.executable, "-m", "nbgrader", *arguments, "--log-level=WARN"]
    # nbgrader looks for alembic on the PATH, where it is only if the environment was activated.
    path = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    subprocess.run(command, cwd=marking, check=True, env=os.environ | {"PATH": path})


def generate(folder: Path) -> None:
    """Lay the solutions out as nbgrader expects them, and have it strip the answers."""
    marking = folder / "marking"
    for solution in SOLUTIONS:
        source = marking / "source" / solution.stem
        # Each assignment carries its checks, so that marking restores any that a student edited.
        shutil.copytree(
            COURSE / "coursework",
            source / "coursework",
            ignore=shutil.ignore_patterns("__pycache__"),
            dirs_exist_ok=True,
        )
        shutil.copy(solution, source)
    shutil.copy(COURSE / "nbgrader_config.py", marking)
    nbgrader(marking, "generate_assignment", "*", "--force")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "_build", metavar="FOLDER")
    folder = parser.parse_args().folder.resolve()
    if folder == ROOT:
        parser.error("that would write among the solutions; choose another folder")
    generate(folder)
    print(f"Hand out the folders in {folder / 'course'}\nMark in {folder / 'marking'}")


if __name__ == "__main__":
    main()
