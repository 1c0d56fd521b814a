"""Writes variant files: how one names its base, and the one that holds the answer of `balance`."""

from __future__ import annotations

import os
import re
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

from rulesrun.dsl import bundled
from rulesrun.dsl.diagnostics import error, whole_file_span
from rulesrun.dsl.syntax.formatter import in_quotes

from .files import check_output, write_output
from .messages import sanitize

if TYPE_CHECKING:
    from rulesrun.interpreter.reports.search.results import Balance
    from rulesrun.interpreter.runtime.game import Game

_BALANCED = re.compile(rb"(#.*\n)*# rulesrun balance .*\nvariant .*\n\s*(set \S+ to \S+\s*)*|\s*")


def base_reference(variant: Path, base: Path) -> str:
    """How a variant names its base, so that it still finds it when the two are moved together."""
    named = _shortest_reference(variant, base)
    if named == variant.name and not variant.exists():
        message = "a file of this name would hide the game that it is a variant of"
        raise error(whole_file_span(str(variant)), message, f"call it `my_{variant.stem}.rules`")
    return named


def _shortest_reference(variant: Path, base: Path) -> str:
    shadows = (variant.parent / base.stem).is_file() or (variant.parent / base.name).exists()
    if base == bundled.find(base.stem) and not shadows:
        return base.stem
    try:
        return Path(os.path.relpath(base.resolve(), variant.parent.resolve())).as_posix()
    except ValueError:  # On Windows, another drive.
        return base.resolve().as_posix()


def check_balanced_variant(output: Path, game: Game) -> None:
    """Refuse, before any work is done, to replace rules that somebody wrote. An earlier answer may be replaced."""
    check_output(output, game)
    if output.exists() and not _BALANCED.fullmatch(output.read_bytes()):
        message = "this file holds rules that `balance` did not write, which would be lost"
        raise error(whole_file_span(str(output)), message, "choose another name, or delete it first")


def write_balanced_variant(output: Path, game: Game, result: Balance) -> None:
    """The options that were varied or set, under a comment that says what they give and how they were found."""
    from rulesrun.interpreter.runtime.command_line import format_option_value

    chosen = {name.casefold() for name in (*result.options, *game.explicit_options)}
    stopped = "" if result.confirmed else "The search was stopped early, and this is not confirmed. "
    comments = [*textwrap.wrap(stopped + result.verdict, 110), result.method.command]
    base = base_reference(output, Path(game.source.file))
    lines = [
        *(f"# {sanitize(each)}" for each in comments),
        f"variant {in_quotes(f'{game.title}, balanced')} of {in_quotes(base)}",
        "",
        *(f"set {n} to {format_option_value(v)}" for n, v in result.side.options.items() if n.casefold() in chosen),
    ]
    write_output(output, output.stem, output.suffix, "".join(f"{line}\n" for line in lines).encode(errors="replace"))
