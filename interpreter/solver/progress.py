"""Reports the progress of the solver's two stages to the caller's callback."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from .kernels import OnProgress

Stage = Literal["finding", "solving"]
StageProgress = Callable[[Stage, int, int], None]


@dataclass(frozen=True)
class ProgressReporter:
    progress: StageProgress | None = None

    def finding(self, limit: int) -> OnProgress:
        return self._callback("finding", limit)

    def solving(self, states: int) -> OnProgress:
        return self._callback("solving", states)

    def _callback(self, stage: Stage, most: int) -> OnProgress:
        return lambda done: self.progress(stage, min(done, most), most) if self.progress else None
