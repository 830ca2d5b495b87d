"""Build the site in ``_build/html``: ``python -m booktools.build [--only NAME]``."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

from booktools.notebooks import ROOT, notebooks

# Without these, a failing cell or a dead reference is only a warning.
STRICT = ["--warningiserror", "--nitpick", "--keep-going"]


def build(root: Path, *options: str) -> int:
    """Run Jupyter Book on the book in ``root``, and return its exit code."""
    jupyter_book = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()"]
    return subprocess.run([*jupyter_book, "build", root, "-q", *STRICT, *options]).returncode


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", nargs="?", type=Path, default=ROOT)
    parser.add_argument("--only", help="rebuild the chapter whose file name starts so, such as 07")
    arguments = parser.parse_args()
    if arguments.only:
        chosen = [page for page in notebooks(arguments.root) if page.name.startswith(arguments.only)]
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
