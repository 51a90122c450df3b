"""Runs the examples of the manual's page and of the docstrings."""

import doctest
import re
from pathlib import Path

import pytest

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
