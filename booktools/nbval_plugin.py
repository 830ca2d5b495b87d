"""Makes plain ``pytest --nbval`` sanitise outputs and compare the numbers in the prose too."""

from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest
from nbformat import NotebookNode
from nbval.plugin import IPyNbFile

from booktools.notebooks import EVAL_ROLE, evaluate_prose


class ProseNumbers(pytest.Item):
    """nbval skips Markdown cells, whose stored numbers are the ones that JupyterLab shows."""

    parent: IPyNbFile
    complaint = "The prose stores stale numbers; they now are"

    def __init__(self, *, cell: NotebookNode, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.cell = cell

    def runtest(self) -> None:
        stored = self.cell.metadata.get("user_expressions", [])
        computed = evaluate_prose(self.cell, self.parent.kernel.kc)
        if stored != computed:
            stale = [entry for entry in computed if entry not in stored]
            pytest.fail(f"{self.complaint} {stale}", pytrace=False)


class LateProseNumbers(ProseNumbers):
    """After "Run All", JupyterLab evaluates the prose with the variables as they are at the end."""

    complaint = "A later cell changes what this prose reads, so JupyterLab would show"


def pytest_configure(config: pytest.Config) -> None:
    config.option.nbval_sanitize_with = str(Path(__file__).with_name("sanitise.cfg"))
    config.option.nbval_current_env = True


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector: pytest.Collector) -> Generator[None, Any, Any]:
    report = yield
    if isinstance(collector, IPyNbFile) and report.passed:
        code_items = iter(report.result)
        report.result = [
            next(code_items)
            if cell.cell_type == "code"
            else ProseNumbers.from_parent(collector, name=f"Prose {position}", cell=cell)
            for position, cell in enumerate(collector.nb.cells)
            if cell.cell_type == "code" or EVAL_ROLE.search(cell.source)
        ]
        report.result += [
            LateProseNumbers.from_parent(collector, name=f"{item.name}, at the end", cell=item.cell)
            for item in report.result
            if isinstance(item, ProseNumbers)
        ]
    return report
