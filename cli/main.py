"""The `rulesrun` command: finds the subcommand, and turns errors into messages and exit statuses."""

from __future__ import annotations

import gc
import io
import os
import sys
from difflib import get_close_matches
from importlib import import_module
from typing import Any, NoReturn

import click

from rulesrun.dsl.diagnostics import RulesError
from rulesrun.interpreter.extras import MissingExtra

from .commands.exit_status import INTERRUPTED
from .output.fault_story import print_last_turns
from .output.messages import print_diagnostics, sanitize

_COMMAND_GROUPS = {
    "Learn and play a game": ("games", "explain", "play", "run", "replay"),
    "Make a house rule": ("new", "check", "draw", "kit"),
    "Is it fair, and how long does it take": ("compare", "report", "balance", "sweep", "simulate", "solve"),
    "Work on rule files": ("test", "show", "format", "lsp"),
}
COMMANDS = tuple(name for names in _COMMAND_GROUPS.values() for name in names)
# Release 0.1.0 had no such commands, so `rulesrun kit` ran a file called kit.rules. It must go on doing so.
_LATER_COMMANDS = ("explain", "kit", "balance")


class LazyCommandGroup(click.Group):
    """Imports only the command that is asked for, and treats any other first word as a file to run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _command(cmd_name) if cmd_name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for heading, names in _COMMAND_GROUPS.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), _command(name).get_short_help_str(200)) for name in names])

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            if args and not ctx.resilient_parsing and _starts_with_file(args):
                _refuse_misspelt_command(ctx, args[0])
                args = ["run", *args]
            return super().parse_args(ctx, args)
        except KeyboardInterrupt:
            _stop()

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except RulesError as fault:
            if story_seen_by := getattr(fault, "story_seen_by", None):  # A fault in play.
                print_last_turns(story_seen_by(None))  # People may be playing, so it tells only what all have seen.
            print_diagnostics(fault.diagnostics, fault.sources)
            if replay := getattr(fault, "replay", None):
                click.echo(sanitize(f"To see that game: {replay}"), err=True)
            ctx.exit(1)
        except MissingExtra as missing:
            raise click.ClickException(str(missing)) from None
        except KeyboardInterrupt:
            _stop()


def _command(name: str) -> click.Command:
    command: click.Command = import_module(f".commands.{name}", __package__).command
    return command


def _starts_with_file(args: list[str]) -> bool:
    word = args[0]
    if word not in _LATER_COMMANDS or not (os.path.isfile(word) or os.path.isfile(f"{word}.rules")):
        return word not in (*COMMANDS, "-h", "--help", "--version")
    try:  # The command needs a file after it, which `run` would refuse as one too many.
        _command("run").make_context("run", list(args), help_option_names=[])
    except click.UsageError:
        return False
    return True


def _stop() -> NoReturn:
    click.echo("\nStopped.", err=True)
    raise click.exceptions.Exit(INTERRUPTED)


def _refuse_misspelt_command(ctx: click.Context, word: str) -> None:
    near = get_close_matches(word, COMMANDS, 1, 0.75) if word.isalpha() else []
    if near:
        from rulesrun.dsl.rulefile import RuleFile  # Slow to import, and `--help` does not need it.

        try:
            RuleFile.open(word)
        except RulesError as fault:
            if not fault.sources:
                ctx.fail(f"there is no command or file called `{word}`; did you mean `rulesrun {near[0]}`?")


@click.group(cls=LazyCommandGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="rulesrun", message="rulesrun %(version)s")
def rulesrun() -> None:
    """Play, draw and analyse a board game from its rules.

    FILE is a rule file, or the name of a bundled game. `rulesrun FILE` is short for `rulesrun run FILE`.

    \b
    Example:
      rulesrun forest
    """


def main() -> None:
    gc.set_threshold(300_000)  # Start-up builds only long-lived objects, and collecting among them would slow it.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "10")  # Or numpy's idle threads each spin for a tenth of a second.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A name in another script must not crash a console that cannot show it.
            stream.reconfigure(errors="replace")
    if sys.stdin is None:  # It was closed, which is as good as empty.
        sys.stdin = open(os.devnull, encoding="utf-8")  # noqa: SIM115
    try:
        rulesrun(prog_name="rulesrun")
    except OSError as fault:  # Such as a full disk under `> results.csv`.
        click.echo(sanitize(f"Error: {fault}"), err=True)
        sys.stdout = None  # Or what is still in its buffer fails once more on the way out.
        sys.exit(1)
    finally:
        gc.freeze()  # Spares the collections at exit, which would go through every object only to free it.
