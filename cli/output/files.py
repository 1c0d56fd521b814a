"""The file that `-o` names, or a new one where it names none."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rulesrun.dsl.diagnostics import error, whole
from rulesrun.dsl.syntax.files import write_whole

from ..commands.common import Command, NamedPath

if TYPE_CHECKING:
    from rulesrun.interpreter.runtime.game import Game


def output_option(help: str) -> Callable[[Command], Command]:
    path = NamedPath(dir_okay=False, readable=False)
    return click.option("-o", "--output", type=path, metavar="PATH", help=help)


def check_suffix(output: Path | None, suffixes: Sequence[str]) -> None:
    if output is not None and output.suffix.lower() not in suffixes:
        raise click.BadParameter(f"the name must end in {' or '.join(suffixes)}", param_hint="'-o'")


def check_output(output: Path | None, game: Game) -> None:
    """Refuse a file that cannot or must not be written before the work is done, and not after."""
    if output is None:
        return
    if not os.path.isdir(output.parent):
        raise error(whole(str(output)), "this file cannot be written: there is no such folder", "make the folder first")
    if not os.path.exists(output):
        return
    if any(os.path.exists(source.file) and output.samefile(source.file) for source in game.rules.sources):
        raise error(whole(str(output)), "this file holds the game's rules, which would be lost", "choose another name")
    # Replacing a file asks only its folder, so a read-only file, a pipe or a device has to be spared here.
    if not (output.is_file() and os.access(output, os.W_OK)):
        raise error(whole(str(output)), "this file is read-only, or is not an ordinary file", "choose another name")


def write_output(output: Path | None, stem: str, suffix: str, data: bytes) -> Path:
    """Write the file that the user named, or else to the first free name: none of theirs may be replaced unasked."""
    try:
        if output:
            write_whole(output, data)
        return output or _write_new(stem, suffix, data)
    except OSError as fault:
        message = f"this file cannot be written: {fault.strerror}"
        hint = "check that its folder exists, and that you may write there"
        raise error(whole(str(output or stem + suffix)), message, hint) from None


def _write_new(stem: str, suffix: str, data: bytes) -> Path:
    for number in count(1):
        path = Path(stem + f"-{number}" * (number > 1) + suffix)
        try:
            with path.open("xb") as stream:
                stream.write(data)
        except FileExistsError:
            continue
        break
    return path
