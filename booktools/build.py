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

TEX_FAULT = re.compile(
    r"^(?:! |Missing character|Package paper Warning|LaTeX Warning: .*(?:undefined|multiply)).*",
    re.MULTILINE,
)
OVERFULL = re.compile(r"^Overfull \\[hv]box \(([\d.]+)pt too.*", re.MULTILINE)
UNSEEN_POINTS = 5


def build(root: Path, *options: str) -> int:
    """Run Jupyter Book on the book in ``root``, and return its exit code."""
    jupyter_book = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()"]
    return subprocess.run([*jupyter_book, "build", root, "-q", *STRICT, *options]).returncode


def build_pdf(root: Path) -> int:
    """Run every chapter again for print, and typeset it."""
    if not shutil.which("latexmk"):
        print("The printed book needs TeX. For Debian or Ubuntu, .ci/run lists the packages.")
        return 1
    os.environ["LINREG_PRINT"] = "1"
    output = root / "_build" / "print"
    pdf = root / "_build" / "linear-regression-checked.pdf"
    shutil.rmtree(output, ignore_errors=True)
    pdf.unlink(missing_ok=True)
    if code := build(root, "--builder", "latex", "--path-output", str(output)):
        return code
    source = output / "_build" / "latex" / "book.tex"
    if complaints := typeset(source):
        print(*complaints, f"See {source.with_suffix('.log')}", sep="\n")
        return 1
    print(shutil.copy(source.with_suffix(".pdf"), pdf))
    return 0


def typeset(source: Path) -> list[str]:
    """Make a PDF beside a LaTeX file, and return what TeX had to drop, guess or clip."""
    latexmk = ["latexmk", "-xelatex", "-halt-on-error", "-interaction=nonstopmode", source.name]
    # Otherwise TeX breaks its log's lines, in the middle of a message.
    environment = os.environ | {"max_print_line": "1000"}
    done = subprocess.run(latexmk, cwd=source.parent, env=environment, capture_output=True)
    complaints = tex_complaints(source.with_suffix(".log").read_text("utf-8", errors="replace"))
    if done.returncode and not complaints:
        return [done.stderr.decode(errors="replace")]
    return complaints


def tex_complaints(log: str) -> list[str]:
    """Errors, missing glyphs, dead or doubled references, and anything too big for the page."""
    overfull = [line[0] for line in OVERFULL.finditer(log) if float(line[1]) > UNSEEN_POINTS]
    return [*dict.fromkeys(TEX_FAULT.findall(log)), *overfull]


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
