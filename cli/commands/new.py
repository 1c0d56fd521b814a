"""`rulesrun new`: writes the start of a variant."""

from pathlib import Path

import click

from rulesrun.dsl.diagnostics import error, whole_file_span
from rulesrun.dsl.file_writing import write_new
from rulesrun.dsl.rulefile import RuleFile
from rulesrun.dsl.shell_quoting import join_command
from rulesrun.dsl.syntax.files import normalize_text
from rulesrun.dsl.variant_template import format_variant_template

from ..output.messages import sanitize
from ..output.variant_files import base_reference
from .parameter_types import FILE, NonEmptyPath


@click.command("new")
@click.argument("path", type=NonEmptyPath(readable=False))
@click.option(
    "--from", "game", metavar="GAME", type=FILE, required=True, help="The base: a rule file, or a bundled game."
)
def command(path: Path, game: str) -> None:
    """Start a variant of a game in a new file.

    Its comments show all that can be changed. An existing file is never overwritten.

    \b
    Example:
      rulesrun new mine.rules --from forest
    """
    base = RuleFile.open(game)
    title = next((part.line.tokens[1].text for part in base.declarations if part.kind == "title"), "A game")
    named = base_reference(path, Path(base.file))
    text = format_variant_template(base, named, f"{title}, {normalize_text(path.stem).replace('_', ' ')}")
    try:
        write_new(path, text.encode(errors="replace"))
    except FileExistsError:
        raise error(
            whole_file_span(str(path)), "this file exists already", "choose another name, or delete it first"
        ) from None
    except OSError as fault:
        message = f"this file cannot be written: {fault.strerror}"
        raise error(
            whole_file_span(str(path)), message, "check that its folder exists, and that you may write there"
        ) from None
    click.echo(sanitize(f"Wrote {path}. Edit it, then try: rulesrun compare {join_command([game, str(path)])}"))
