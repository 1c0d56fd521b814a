"""Remembers, in the user's data folder, where games were saved and at which links they were served.

Links stay out of the saved game itself, which gets handed round, and which anybody could have written.
"""

from __future__ import annotations

import hashlib
import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import platformdirs
from pydantic import BaseModel, Field


class TableLinks(BaseModel):
    """A browser table's port, and the secret part of each seat's link. Seat 0 is the spectator."""

    port: Annotated[int, Field(ge=1, le=65535)]
    by_seat: dict[int, Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{22,}$")]]


class _Record(BaseModel):
    path: str
    links: TableLinks | None


def default_folder() -> Path:
    """Where games are saved unless told otherwise."""
    return platformdirs.user_data_path("rulesrun", appauthor=False) / "games"


def _records_folder() -> Path:
    return default_folder().with_name("tables")


def _record_path(path: str) -> Path:
    return _records_folder() / hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()[:32]


def _read_record(file: Path) -> _Record | None:
    try:
        return _Record.model_validate_json(file.read_bytes())
    except (OSError, ValueError):
        return None


def remember_game(path: str, links: TableLinks | None) -> None:
    """Play does not depend on this, so a failure is passed over."""
    with suppress(OSError, ValueError):
        _records_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        _record_path(path).write_text(_Record(path=os.path.realpath(path), links=links).model_dump_json(), "utf-8")


def remembered_links(path: str) -> TableLinks | None:
    record = _read_record(_record_path(path))
    return record.links if record else None


def latest_game() -> str | None:
    """The file that `play` wrote last, of those that are still there."""
    played = {record.path for file in _records_folder().glob("*") if (record := _read_record(file))}
    found = []
    for path in played | set(map(str, default_folder().glob("*.json"))):
        with suppress(OSError, ValueError):
            if (status := os.stat(path)).st_size:
                # A game that was put aside for the next one may have been written in the same tick of the clock.
                found.append((status.st_mtime_ns, path in played, path))
    return max(found)[2] if found else None
