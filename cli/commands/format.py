"""`rulesrun format`: gives rule files the canonical layout."""

import os
import sys
from pathlib import Path

import click

from rulesrun.dsl.diagnostics import RulesError, error, whole_file_span
from rulesrun.dsl.file_writing import write_atomically
from rulesrun.dsl.syntax import files
from rulesrun.dsl.syntax.formatter import format_text

from ..output.messages import print_diagnostics, sanitize
from .parameter_types import NonEmptyPath


@click.command("format")
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=NonEmptyPath(allow_dash=True, readable=False))
@click.option("--check", is_flag=True, help="Change nothing, and exit with 1 if a file would change.")
def command(paths: tuple[Path, ...], check: bool) -> None:
    """Give rule files the canonical layout, in UTF-8.

    Comments stay and pictures are aligned. A folder stands for the .rules files in it and below it,
    and - for standard input, which is formatted to standard output.

    \b
    Example:
      rulesrun format --check games
    """
    failed = False
    for path in (file for given in paths for file in _files_in(given)):
        try:
            failed |= _format(path, check) and check
        except RulesError as fault:
            print_diagnostics(fault.diagnostics, fault.sources)
            failed = True
    click.get_current_context().exit(int(failed))


def _files_in(path: Path) -> list[Path]:
    return sorted(file for file in path.rglob("*.rules") if file.is_file()) or [path] if path.is_dir() else [path]


def _format(path: Path, check: bool) -> bool:
    """Whether the file was not in the canonical layout."""
    piped = str(path) == "-"
    file = "<stdin>" if piped else str(path)
    saved = files.read_stream(sys.stdin.buffer, file) if piped else files.read_bytes(path, file)
    formatted = format_text(files.decode(saved, file), file).encode()
    if piped and not check:
        click.echo(formatted, nl=False)
    elif formatted != saved:
        if not check:
            _save(path, formatted)
        click.echo(sanitize(f"{'Would format' if check else 'Formatted'} {file}"))
    return formatted != saved


def _save(path: Path, data: bytes) -> None:
    hint = "check that you may write to it and to its folder"
    # Replacing a file needs permission only on its folder, so check the file's own here.
    if not (path.is_file() and os.access(path, os.W_OK)):
        raise error(whole_file_span(str(path)), "this file is read-only", hint)
    try:
        write_atomically(path, data)
    except OSError as fault:
        raise error(whole_file_span(str(path)), f"this file cannot be written: {fault.strerror}", hint) from None
