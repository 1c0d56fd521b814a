"""A fixture for the tests of messages that are given where no everyday wording fits."""

import pytest

from rulesrun.dsl.syntax.everyday import rewriter


@pytest.fixture(autouse=True)
def plain_only(monkeypatch):
    monkeypatch.setattr(rewriter, "ROWS", [])
