"""Terminal input and output: shows frames, reads lines, and wipes what the next person must not see."""

from __future__ import annotations

import io
import os
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import click
from rich.console import Console
from rich.text import Text

from ..output.messages import sanitize

_ASCII = str.maketrans("→↓←↑─│╭╮╰╯·▒▸»×–…★◆▲♥⌂○✿■⬢•", ">v<^-|++++.#>>x-~*%^&@o$=+.")
_WIPE = "\x1b[H\x1b[2J\x1b[3J"
_MAX_INPUT = 4096
_QUIET_SECONDS = 0.6  # Longer than the gap in a double press, or before a held key repeats.


class Screen:
    """A window that is tall enough is redrawn in place, on the alternate screen. Otherwise frames scroll by."""

    def __init__(self) -> None:
        self.console = Console(highlight=False, markup=False, emoji=False)
        self.is_interactive = sys.stdin is not None and sys.stdin.isatty()
        self.is_live = self.is_interactive and sys.stdout.isatty() and not self.console.is_dumb_terminal
        self._has_scrolled = False
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")

    @property
    def rows(self) -> int:
        """The rows that a frame may take, leaving room for the prompt and the line that Enter adds."""
        return self.console.height - 2 if self.is_live else 30

    @contextmanager
    def in_use(self) -> Iterator[None]:
        try:
            yield
        finally:
            self._leave_alternate_screen()

    def _leave_alternate_screen(self) -> None:
        if self.console.is_alt_screen:
            self.console.clear()
            self.console.set_alt_screen(False)

    def show(self, lines: Sequence[Text], wipe_scrollback: bool = False) -> None:
        """Show a frame. With `wipe_scrollback`, earlier frames cannot be reached by scrolling back."""
        if self.is_live and len(lines) <= self.rows:
            if not self.console.is_alt_screen:
                self._wipe(wipe_scrollback)
                self.console.set_alt_screen(True)
            self.console.clear()
        else:
            self._leave_alternate_screen()
            self._wipe(wipe_scrollback)
            self._has_scrolled = True
            lines = [Text(), *lines]
        self.write(lines)

    def _wipe(self, is_needed: bool) -> None:
        if is_needed and self._has_scrolled and sys.stdout.isatty():
            click.echo("\n" * 100 if self.console.is_dumb_terminal else _WIPE, nl=False, color=True)
            self._has_scrolled = False

    def write(self, lines: Sequence[Text]) -> None:
        for line in () if self.console.color_system else lines:
            line.rstrip()
        with self.console.capture() as captured:
            self.console.print(Text("\n").join(lines), soft_wrap=True)
        text = captured.get()
        click.echo(text.translate(_ASCII) if self.console.options.ascii_only else text, nl=False, color=True)

    def read(self, prompt: str) -> str:
        """Raises EOFError at the end of the input."""
        click.echo(sanitize(prompt), nl=False)
        line = sys.stdin.readline(_MAX_INPUT) if sys.stdin else ""
        if not (self.is_interactive and line):
            click.echo(sanitize(line.strip()))
        if not line:
            raise EOFError
        return line.strip()

    def pause(self, prompt: str) -> None:
        """Wait for Enter, unless the input is piped."""
        if self.is_interactive:
            self.read(prompt)

    def confirm(self, question: str) -> bool:
        """Piped input has one author, who has already said what they want."""
        return not self.is_interactive or self.read(f"{question} (yes/no) ").casefold() in ("y", "yes")

    def discard_typeahead(self) -> None:
        """Wait until the keyboard is quiet, so that Enter pressed twice or held down cannot answer the next prompt."""
        while self.is_interactive:
            time.sleep(_QUIET_SECONDS)
            if not _discard_pending_input():
                return

    def page(self, lines: Sequence[Text]) -> None:
        size = max(self.rows, 1) if self.is_live else len(lines) + 1
        for start in range(0, len(lines), size):
            self.show(lines[start : start + size])
            if self.is_live and start + size < len(lines):
                if self.read("Enter for more, q for the table: "):
                    return
            else:
                self.pause("Press Enter for the table. ")


def _discard_pending_input() -> bool:
    """Whether there was any. Raises EOFError if the terminal has gone."""
    if sys.platform == "win32":
        import msvcrt

        was_pending = msvcrt.kbhit()
        while msvcrt.kbhit():
            msvcrt.getwch()
        return was_pending
    import select

    if not select.select([sys.stdin], [], [], 0)[0]:
        return False
    while select.select([sys.stdin], [], [], 0)[0]:
        if not os.read(sys.stdin.fileno(), _MAX_INPUT):
            raise EOFError
    return True
