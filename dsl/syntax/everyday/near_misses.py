"""Syntax errors in lines that are nearly everyday wording. The parser would blame a word that is right."""

import re
from dataclasses import replace

from ...diagnostics import Diagnostic
from ...wording import backquote_all, format_list
from ..error_recovery import explain_line
from ..keywords import ParseFailure, parse_line
from ..line_examples import PHRASE_HINTS
from ..lines import SourceLine
from ..parse_table import ParserStack
from .context import UnclearError
from .line_text import as_written, text_of
from .rewriter import place_of, provisional_reading
from .table import ROWS

_BLAMES_A_WORD = re.compile(r"a line cannot start with `(\w+)` here|`(\w+)` is not understood here")
# Each of these starts or joins several rows of the table, and means nothing in the plain language.
_VERBS = ("gain", "lose", "pay", "steal", "discard", "split", "have", "has")


def explain_near_miss(error: Diagnostic, stack: ParserStack, line: SourceLine) -> Diagnostic:
    """The error for what is left once the line is rewritten as far as it can be, if that says more than `error`."""
    blamed = _BLAMES_A_WORD.fullmatch(error.message)
    if not blamed:
        return error
    word = (blamed[1] or blamed[2]).lower()
    try:
        plain = provisional_reading(stack, line)
    except UnclearError:
        return error
    if plain and len(plain) == 1 and all(token.word != word for token in plain[0].tokens):
        failure = parse_line(stack, plain[0].tokens)
        text = as_written(text_of(plain[0].tokens), plain[0])
        if isinstance(failure, ParseFailure) and not re.search(r"\b(?:yes|nothing|track)\b", text):  # No stand-in.
            rest = explain_line(replace(plain[0], block=line.block), stack, failure)
            at = rest.at if rest.at.file else line.at
            return Diagnostic("error", at, rest.message, f"{rest.hint} (the line is read as `{text}`)")
    verb = next((each for each in _VERBS if word in (each, f"{each}s")), "")
    if not verb or place_of(stack) != "script":
        return error
    pattern = re.compile(rf"\b{'have' if verb == 'has' else verb}\b")
    examples = [row.example for row in ROWS if pattern.search(row.example)][-3:]
    hint = f"write it like {format_list(backquote_all(examples))}"
    hint = error.hint if error.hint in PHRASE_HINTS.values() else hint
    return Diagnostic("error", error.at, f"the words that go with `{word}` are not understood", hint)
