"""Ctrl-C in `compare`, `sweep`, `report` and `balance`: the answer so far goes with the exception."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from .statistics.estimates import Method


class AnalysisInterrupted(KeyboardInterrupt):
    """`result` is what the function would have returned, but from the work done until then."""

    def __init__(self, result: Any) -> None:
        super().__init__()
        method: Method = result.method
        self.result = replace(
            result, method=replace(method, chosen_by="interrupt", text=f"Stopped early. {method.text}")
        )
