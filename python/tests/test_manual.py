"""Runs the examples of the manual's page and of the docstrings."""

import doctest
import re
from pathlib import Path

import nbclient
import nbformat
import pytest
from traitlets.config import Config

import boardsat


def test_the_manual(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    page = Path(__file__).parents[2] / "docs" / "python.md"
    monkeypatch.chdir(tmp_path)
    text = re.sub(r"^```.*$", "", page.read_text(), flags=re.MULTILINE)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
    failed, tried = runner.run(doctest.DocTestParser().get_doctest(text, {}, page.name, None, 0))
    assert failed == 0 and tried > 0


def test_the_docstrings() -> None:
    for module in (boardsat, boardsat.model):
        failed, tried = doctest.testmod(module)
        assert failed == 0 and tried > 0


def test_the_notebook(tmp_path: Path) -> None:
    notebook = nbformat.read(Path(__file__).parents[1] / "notebooks" / "ponder-2023-02.ipynb", 4)
    # The kernel talks over files of this folder, and opens no port.
    config = Config(KernelManager={"transport": "ipc", "ip": str(tmp_path / "kernel")})
    nbclient.NotebookClient(notebook, config=config).execute(cwd=tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/svg+xml" in output.get("data", {}) for output in outputs) == 3
    assert any("exactly 48" in str(output) for output in outputs)
