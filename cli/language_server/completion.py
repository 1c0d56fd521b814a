"""What can be typed next: the keywords that the grammar allows at the cursor, and the names that fit there."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from lsprotocol import types as lsp

from rulesrun.dsl import bundled
from rulesrun.dsl.diagnostics import RulesError
from rulesrun.dsl.syntax.keywords import Stuck, read_line, stack_under
from rulesrun.dsl.syntax.lexer import Token, fits_a_name, tokens_of
from rulesrun.dsl.syntax.lines import Line, outline
from rulesrun.dsl.syntax.parse_table import Stack, table

from .glossary import BUILT_IN, ROUTES
from .names import SORTS_AFTER, Name

_CURSOR = "\x07"  # It can stand nowhere in the grammar, so reading stops just there.
_KINDS = {
    "local": lsp.CompletionItemKind.Variable,
    "counter": lsp.CompletionItemKind.Variable,
    "option": lsp.CompletionItemKind.Constant,
    "word": lsp.CompletionItemKind.EnumMember,
    "procedure": lsp.CompletionItemKind.Function,
    "rule": lsp.CompletionItemKind.Event,
}


def completions(before: str, names: Sequence[Name]) -> list[lsp.CompletionItem]:
    """The offers at the end of some plain text. The editor sifts them by the word that has been begun."""
    if re.fullmatch(r'(?i)\s*variant\s+"[^"]*"\s+of\s+"[^"/]*', before.rpartition("\n")[2]):
        return [lsp.CompletionItem(name, kind=lsp.CompletionItemKind.File) for name in bundled.games()]
    begun = sum(1 for _ in takewhile(fits_a_name, reversed(before)))
    try:
        lines, _ = outline(before[: len(before) - begun] + _CURSOR, "")
    except RulesError:
        return []
    if not lines:
        return []
    stack, block = _last_line(lines)
    *tokens, cursor = block[-1].tokens
    stuck = read_line(stack, block[-1].tokens)
    # In a comment, a text or a picture, the cursor is no token of its own.
    if cursor.text != _CURSOR or not isinstance(stuck, Stuck) or stuck.place < len(tokens):
        return []
    following = {symbol for symbol in (*table().symbols.values(), "NAME") if stuck.allows(symbol)}
    keywords = [word for word, symbol in table().symbols.items() if word.isalpha() and symbol in following]
    if not tokens and block[1:] and block[-2].tokens[0].word in ("if", "otherwise", "choose", "pick"):
        keywords.append("otherwise")
    items = [*(_names(tokens, names, block is lines) if "NAME" in following else ())]
    items += [lsp.CompletionItem(word, kind=lsp.CompletionItemKind.Keyword) for word in sorted(keywords)]
    return list({item.label.casefold(): item for item in reversed(items)}.values())[::-1]


def _last_line(lines: list[Line]) -> tuple[Stack, list[Line]]:
    """The parser's stack in the block that holds the last line, and that block."""
    stack: Stack = (table().start,)
    while lines[-1].block:
        # Most blocks are scripts, so one under a heading that cannot be read is taken for a script.
        headings = (lines[-1].tokens, tokens_of("repeat:", "", 0), tokens_of("setup:", "", 0))
        stack = next(filter(None, (stack_under(stack, heading) for heading in headings)), stack)
        lines = lines[-1].block
    return stack, lines


def _names(tokens: list[Token], names: Sequence[Name], outermost: bool) -> Iterator[lsp.CompletionItem]:
    words = [token.word for token in tokens]
    sorts = SORTS_AFTER.get(words[-1]) if words else None
    if outermost and words == ["set"]:
        sorts = ("option",)
    elif outermost and words[:1] in (["replace"], ["remove"], ["extend"]) and len(words) <= 2:
        sorts = ({"to": "procedure"}.get(words[1], words[1]),) if words[1:] else ("rule", "procedure")
        yield from (lsp.CompletionItem(word) for word in ("rule", "procedure", "setup", "turn") if not words[1:])
    elif words[-1:] in (["as"], ["let"]) or (outermost and len(words) == 1 and words != ["a"]):
        sorts = ("local",) if words == ["acting", "as"] else ()  # Elsewhere a new name is being made.
    for name in names:
        if name.sort in sorts if sorts is not None else name.sort not in ("rule", "procedure", "strategy"):
            kind = _KINDS.get(name.sort, lsp.CompletionItemKind.Class)
            yield lsp.CompletionItem(name.token.text, kind=kind, detail=name.sort)
    for word, meaning in (BUILT_IN if sorts is None else ROUTES if "route" in sorts else {}).items():
        yield lsp.CompletionItem(word, kind=lsp.CompletionItemKind.Property, detail=meaning)
