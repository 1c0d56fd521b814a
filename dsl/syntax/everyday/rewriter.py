"""Applies the table to one line until it is plain."""

import re
from dataclasses import replace

from ...diagnostics import Diagnostic, Fix
from ..keywords import ParseFailure, parse_line
from ..lines import SourceLine
from ..parse_table import ParserStack, parse_table
from .context import Context, Place, UnclearError
from .line_text import BLOCK, as_written, lines_of, text_of
from .table import ROWS, plain_text
from .vocabulary import Vocabulary

# Everyday lines are short. These bounds keep the patterns' backtracking, and any cycle of rows, from taking long.
_MOST_TOKENS = 60
_MOST_CHARACTERS = 600
_MOST_STEPS = 40


_FIRST_WORDS: dict[Place, str] = {"top": "game", "board": "path", "script": "repeat"}


def place_of(stack: ParserStack) -> Place:
    """The kind of block that the parser is in."""
    table = parse_table()
    return next((place for place, word in _FIRST_WORDS.items() if table.feed(stack, table.symbols[word])), "other")


def provisional_reading(stack: ParserStack, line: SourceLine) -> list[SourceLine] | None:
    """A line as far as it can be rewritten without knowing the game's names."""
    return plain_reading(line, Context(Vocabulary(), place_of(stack)), provisional=True)


def read_provisionally(stack: ParserStack, line: SourceLine) -> list[SourceLine] | None:
    """Gives a line a `plain` that is good enough to parse and merge it, without knowing the game's names."""
    plain = provisional_reading(stack, line)
    if plain is None or _stack_after(stack, plain) is None:
        return None
    symbols = {token.word: token.symbol for each in plain if each.tokens for token in each.tokens}
    for token in line.tokens:
        token.symbol = symbols.get(token.word, "NAME") if token.word else token.kind
    line.plain = plain
    return plain


def _stack_after(stack: ParserStack, lines: list[SourceLine]) -> ParserStack | None:
    """The parser's stack after some lines, or None if they do not parse. It is empty from the author's block on."""
    for line in lines:
        if not line.tokens or not stack:
            return ()
        after = parse_line(stack, line.tokens)
        if isinstance(after, ParseFailure):
            return None
        stack = after
        if line.block:
            inside = parse_table().feed(stack, "_INDENT")
            end = inside and _stack_after(inside, line.block)
            if not end:
                return end
            stack = parse_table().feed(end, "_DEDENT") or ()
    return stack


def plain_reading(line: SourceLine, context: Context, provisional: bool = False) -> list[SourceLine] | None:
    """The value for the line's `plain`, or None if no row applies. Raises UnclearError."""
    if len(line.tokens) > _MOST_TOKENS or line.tokens[0].kind == "ROW":
        return None
    written = text_of(line.tokens)
    text = _Rewriter(provisional).rewrite(written, context)
    if text == written:
        return None
    if line.block and BLOCK not in text:
        last = text.rpartition("\n")[2]
        text += f"\n{last[: len(last) - len(last.lstrip())]}    {BLOCK}"
    return lines_of(text, line)


class _Rewriter:
    def __init__(self, provisional: bool) -> None:
        self.provisional = provisional
        self.steps = 0

    def rewrite(self, text: str, context: Context) -> str:
        while self.steps < _MOST_STEPS and (changed := self.step(text, context)) is not None:
            self.steps += 1
            if "\n" in changed:
                return self._rewrite_each(changed.split("\n"), context)
            text = changed
        return text

    def step(self, text: str, context: Context) -> str | None:
        """The text after the first row that changes it."""
        if len(text) > _MOST_CHARACTERS or text == BLOCK or text.startswith("`"):
            return None
        for row in ROWS:
            match = row.regex.search(text) if row.place in (None, context.place) else None
            while match:
                start, end = text[: match.start()], text[match.end() :]
                try:
                    plain = plain_text(row, match, context, self.provisional)
                except UnclearError as error:
                    error.readings = {means: start + each + end for means, each in error.readings.items()}
                    raise
                if plain is not None and plain.lower() != match[0].lower():
                    return start + plain + end
                match = None if row.place or match.start() == len(text) else row.regex.search(text, match.start() + 1)
        return None

    def _rewrite_each(self, rows: list[str], context: Context) -> str:
        done: list[str] = []
        for index, row in enumerate(rows):
            text = row.lstrip()
            margin = row[: len(row) - len(text)]
            above = tuple(each.strip().lower() for each in "\n".join(done).split("\n"))
            labels = tuple('"' for each in above if each.startswith(("`", '"')))
            inner = replace(context, before=context.before + above, headings=context.headings + labels)
            try:
                done.append(re.sub("(?m)^", margin, self.rewrite(text, inner)))
            except UnclearError as error:
                for means, each in error.readings.items():
                    lines = [*rows[:index], re.sub("(?m)^", margin, each), *rows[index + 1 :]]
                    error.readings[means] = "\n".join(lines).replace("`", '"')
                raise
        return "\n".join(done)


def diagnose_unclear(error: UnclearError, line: SourceLine) -> Diagnostic:
    """The error that offers each reading as a whole line, to paste in place of the author's."""
    readings = {means: as_written(text, line) for means, text in error.readings.items()}
    fixes = tuple(
        Fix.replacing(line.at, text.replace("\n", "\n" + line.indent), f"for {means}")
        for means, text in readings.items()
        if BLOCK not in text
    )
    offers = (f"for {means}, write `{'` and then `'.join(map(str.strip, text.splitlines()))}`"
              for means, text in readings.items())  # fmt: skip
    return Diagnostic("error", line.at, as_written(error.message, line), error.hint or "; ".join(offers), fixes)
