"""A Sphinx extension that points the Binder and source buttons at the repository being built."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config

GITHUB_REMOTE = re.compile(r"(?:\w+://)?(?:[^@/]+@)?github\.com[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?")


def repository_url(folder: Path) -> str | None:
    """The GitHub address from ``GITHUB_REPOSITORY`` or the remote ``origin``, if there is one."""
    name = os.environ.get("GITHUB_REPOSITORY")
    if not name and shutil.which("git"):
        command = ["git", "remote", "get-url", "origin"]
        remote = subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout
        name = match[1] if (match := GITHUB_REMOTE.fullmatch(remote.strip())) else None
    return f"https://github.com/{name}" if name else None


def point_buttons(app: Sphinx, config: Config) -> None:
    # Left alone, the buttons would lead to Jupyter Book's own repository.
    url = repository_url(Path(app.srcdir))
    config.html_theme_options.update(
        repository_url=url or "",
        repository_branch="main",
        use_repository_button=bool(url),
        use_issues_button=bool(url),
        launch_buttons={"binderhub_url": "https://mybinder.org", "notebook_interface": "jupyterlab"}
        if url
        else {},
    )


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("config-inited", point_buttons)
    return {"parallel_read_safe": True}
