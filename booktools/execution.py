"""How notebooks are run, by the build (as a Sphinx extension) and by the refresh alike."""

from functools import partial
from typing import Any

from sphinx.application import Sphinx
from traitlets.config import Config

CLIENT_OPTIONS: dict[str, Any] = {
    # A busy kernel may send a printed line in two pieces. nbclient joins them as they were, where
    # MyST-NB would put a line break between.
    "coalesce_streams": True,
    "config": Config(KernelManager={"transport_encryption": "auto"}),
}


def setup(app: Sphinx) -> dict[str, bool]:
    from myst_nb.core.execute import inline

    # MyST-NB has no setting that reaches its client.
    inline.ModifiedNotebookClient = partial(inline.ModifiedNotebookClient, **CLIENT_OPTIONS)
    return {"parallel_read_safe": True}
