"""Build the site in ``_build/html``, or with ``--pdf`` the printed book in ``_build``."""

import argparse
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from booktools.notebooks import ROOT, notebooks

# Without these, a failing cell or a dead reference is only a warning.
STRICT = ["--warningiserror", "--nitpick", "--keep-going"]
MARGIN_POINTS = 15


def build(root: Path, *options: str) -> int:
    """Run Jupyter Book on the book in ``root``, and return its exit code."""
    jupyter_book = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()"]
    return subprocess.run([*jupyter_book, "build", root, "-q", *STRICT, *options]).returncode


def build_pdf(root: Path) -> int:
    """Run every chapter again for print, typeset it, and fail if TeX had to drop or clip a thing."""
    os.environ["LINREG_PRINT"] = "1"
    output = root / "_build" / "print"
    shutil.rmtree(output, ignore_errors=True)
    if code := build(root, "--builder", "latex", "--path-output", str(output)):
        return code
    folder = output / "_build" / "latex"
    latexmk = ["latexmk", "-xelatex", "-halt-on-error", "-interaction=nonstopmode", "book.tex"]
    typeset = subprocess.run(latexmk, cwd=folder, capture_output=True)
    complaints = tex_complaints((folder / "book.log").read_text("utf-8", errors="replace"))
    if typeset.returncode or complaints:
        print(*complaints, f"See {folder / 'book.log'}", sep="\n")
        return 1
    print(shutil.copy(folder / "book.pdf", root / "_build" / "linear-regression-checked.pdf"))
    return 0


def tex_complaints(log: str) -> list[str]:
    """Errors, missing glyphs, dead references, and lines that run well into the margin."""
    complaints = re.findall(r"^(?:!|Missing character|LaTeX Warning: .*undefined).*", log, re.M)
    overfull = re.finditer(r"^Overfull .hbox \(([\d.]+)pt too wide.*", log, re.M)
    return complaints + [line[0] for line in overfull if float(line[1]) > MARGIN_POINTS]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", nargs="?", type=Path, default=ROOT)
    parser.add_argument("--only", help="rebuild the chapter whose file name starts so, such as 07")
    parser.add_argument("--pdf", action="store_true")
    arguments = parser.parse_args()
    if arguments.pdf:
        return build_pdf(arguments.root)
    if arguments.only:
        chosen = [
            page for page in notebooks(arguments.root) if page.name.startswith(arguments.only)
        ]
        if not chosen:
            parser.error(f"no notebook's name starts with {arguments.only!r}")
        for page in chosen:
            page.touch()
    else:
        # Sphinx reports a broken page only in the build that first reads it.
        for folder in (".doctrees", "html"):
            shutil.rmtree(arguments.root / "_build" / folder, ignore_errors=True)
    return build(arguments.root)


if __name__ == "__main__":
    sys.exit(main())
