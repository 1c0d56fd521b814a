"""Writes a command's output file: the one that `-o` names, or else a new one."""

from __future__ import annotations

import os
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from rulesrun.dsl.diagnostics import error, whole_file_span
from rulesrun.dsl.file_writing import write_atomically, write_new
from rulesrun.dsl.named_files import sheet_paths

if TYPE_CHECKING:
    from rulesrun.interpreter.runtime.game import Game


def check_output(output: Path | None, game: Game) -> None:
    """Refuse a file that cannot or must not be written, before any work is done."""
    if output is None:
        return
    if not os.path.isdir(output.parent):
        raise error(
            whole_file_span(str(output)),
            "this file cannot be written: there is no such folder",
            "make the folder first",
        )
    if not os.path.exists(output):
        return
    if any(os.path.exists(source.file) and output.samefile(source.file) for source in game.rules.sources):
        raise error(
            whole_file_span(str(output)), "this file holds the game's rules, which would be lost", "choose another name"
        )
    sheets = sheet_paths({source.file: source.text for source in game.rules.sources})
    if any(os.path.exists(sheet) and output.samefile(sheet) for sheet in sheets):
        message = "this file is one of the game's sheets, which would be lost"
        raise error(whole_file_span(str(output)), message, "choose another name")
    # Replacing needs permission only on the folder, so refuse a read-only file, a pipe or a device here.
    if not (output.is_file() and os.access(output, os.W_OK)):
        raise error(
            whole_file_span(str(output)), "this file is read-only, or is not an ordinary file", "choose another name"
        )


def write_output(output: Path | None, stem: str, suffix: str, data: bytes) -> Path:
    """Write the file that the user named, or else to the first free name: none of theirs may be replaced unasked."""
    try:
        if output:
            write_atomically(output, data)
        return output or _write_new(stem, suffix, data)
    except OSError as fault:
        message = f"this file cannot be written: {fault.strerror}"
        hint = "check that its folder exists, and that you may write there"
        raise error(whole_file_span(str(output or stem + suffix)), message, hint) from None


def _write_new(stem: str, suffix: str, data: bytes) -> Path:
    for number in count(1):
        path = Path(stem + f"-{number}" * (number > 1) + suffix)
        try:
            write_new(path, data)
        except FileExistsError:
            continue
        break
    return path
