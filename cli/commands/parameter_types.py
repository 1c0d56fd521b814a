"""Click parameter types for rule files, output paths and counts of games."""

from __future__ import annotations

import os
import re
from decimal import Decimal
from pathlib import Path

import click
from click.shell_completion import CompletionItem


class RuleFileName(click.ParamType[str]):
    """A path, or the name of a bundled game."""

    name = "file"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        """Prints a note when the name resolves to a bundled game but the user may have meant a file of their own."""
        from rulesrun.dsl import bundled

        if not (ctx and ctx.resilient_parsing) and not os.path.isfile(value) and (found := bundled.find(value)):
            if value == found.name:
                click.echo(f"There is no {value} in this folder, so this is the bundled game.", err=True)
            elif value in bundled.RESERVED_NAMES and os.path.isfile(found.name) and not found.samefile(found.name):
                click.echo(f"`{value}` is the bundled game; for the file in this folder, write {found.name}.", err=True)
        return value

    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> list[CompletionItem]:
        from rulesrun.dsl.bundled import games

        names = [name for name in games() if incomplete and name.startswith(incomplete)]
        return [CompletionItem(name) for name in names] or [CompletionItem(incomplete, type="file")]


class NonEmptyPath(click.Path):
    """Never empty: an unset variable in a script would otherwise stand for the current folder."""

    def convert(self, value: str | os.PathLike[str], param: click.Parameter | None, ctx: click.Context | None) -> Path:
        if value == "":
            self.fail("the name is empty", param, ctx)
        return Path(os.fsdecode(super().convert(value, param, ctx)))


class GameCount(click.ParamType[int]):
    """A number of games, as 2000000, 2,000,000 or 2e6."""

    name = "count"

    def convert(self, value: object, param: click.Parameter | None, ctx: click.Context | None) -> int:
        text = str(value)
        written = re.fullmatch(r"\d{1,3}([,_]\d{3})+|\d+(\.\d+)?([eE]\d{1,2})?", text)
        count = Decimal(text.replace(",", "")) if written else 0
        # 1.000 is a thousand in much of the world, so a point needs an exponent.
        if not 1 <= count <= 10**15 or count % 1 or ("." in text and "e" not in text.lower()):
            self.fail(f"write a whole number from 1 to 1e15, such as 50000 or 2e6, not {text!r}", param, ctx)
        return int(count)


FILE = RuleFileName()
