"""What can be typed next: the keywords that the grammar allows at the cursor, and the names that fit there."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from lsprotocol import types as lsp

from rulesrun.dsl import bundled
from rulesrun.dsl.diagnostics import RulesError
from rulesrun.dsl.syntax.keywords import ParseFailure, parse_line, stack_in_block
from rulesrun.dsl.syntax.lexer import Token, is_name_character, tokenize_line
from rulesrun.dsl.syntax.lines import SourceLine, parse_outline
from rulesrun.dsl.syntax.parse_table import ParserStack, parse_table

from .glossary import BUILT_IN, ROUTES
from .names import KINDS_AFTER, DeclaredName

_CURSOR = "\x07"  # An invalid token, so that parsing stops exactly at the cursor.
_KINDS = {
    "local": lsp.CompletionItemKind.Variable,
    "counter": lsp.CompletionItemKind.Variable,
    "option": lsp.CompletionItemKind.Constant,
    "word": lsp.CompletionItemKind.EnumMember,
    "procedure": lsp.CompletionItemKind.Function,
    "rule": lsp.CompletionItemKind.Event,
}


def completions(before: str, names: Sequence[DeclaredName]) -> list[lsp.CompletionItem]:
    """The completions at the end of some normalized text. The editor filters them by the word being typed."""
    if re.fullmatch(r'(?i)\s*variant\s+"[^"]*"\s+of\s+"[^"/]*', before.rpartition("\n")[2]):
        return [lsp.CompletionItem(name, kind=lsp.CompletionItemKind.File) for name in bundled.games()]
    begun = sum(1 for _ in takewhile(is_name_character, reversed(before)))
    try:
        lines, _ = parse_outline(before[: len(before) - begun] + _CURSOR, "")
    except RulesError:
        return []
    if not lines:
        return []
    stack, block = _last_line(lines)
    *tokens, cursor = block[-1].tokens
    failure = parse_line(stack, block[-1].tokens)
    # In a comment, a text or a picture, the cursor is no token of its own.
    if cursor.text != _CURSOR or not isinstance(failure, ParseFailure) or failure.token_index < len(tokens):
        return []
    following = {symbol for symbol in (*parse_table().symbols.values(), "NAME") if failure.allows(symbol)}
    keywords = [word for word, symbol in parse_table().symbols.items() if word.isalpha() and symbol in following]
    if not tokens and block[1:] and block[-2].tokens[0].word in ("if", "otherwise", "choose", "pick"):
        keywords.append("otherwise")
    items = [*(_names(tokens, names, block is lines) if "NAME" in following else ())]
    items += [lsp.CompletionItem(word, kind=lsp.CompletionItemKind.Keyword) for word in sorted(keywords)]
    return list({item.label.casefold(): item for item in reversed(items)}.values())[::-1]


def _last_line(lines: list[SourceLine]) -> tuple[ParserStack, list[SourceLine]]:
    """The parser's stack in the block that holds the last line, and that block."""
    stack: ParserStack = (parse_table().start,)
    while lines[-1].block:
        # Most blocks are scripts, so one under a heading that cannot be read is taken for a script.
        headings = (lines[-1].tokens, tokenize_line("repeat:", "", 0), tokenize_line("setup:", "", 0))
        stack = next(filter(None, (stack_in_block(stack, heading) for heading in headings)), stack)
        lines = lines[-1].block
    return stack, lines


def _names(tokens: list[Token], names: Sequence[DeclaredName], outermost: bool) -> Iterator[lsp.CompletionItem]:
    words = [token.word for token in tokens]
    kinds = KINDS_AFTER.get(words[-1]) if words else None
    if outermost and words == ["set"]:
        kinds = ("option",)
    elif outermost and words[:1] in (["replace"], ["remove"], ["extend"]) and len(words) <= 2:
        kinds = ({"to": "procedure"}.get(words[1], words[1]),) if words[1:] else ("rule", "procedure")
        yield from (lsp.CompletionItem(word) for word in ("rule", "procedure", "setup", "turn") if not words[1:])
    elif words[-1:] in (["as"], ["let"]) or (outermost and len(words) == 1 and words != ["a"]):
        kinds = ("local",) if words == ["acting", "as"] else ()  # Elsewhere a new name is being made.
    for name in names:
        if name.kind in kinds if kinds is not None else name.kind not in ("rule", "procedure", "strategy"):
            item_kind = _KINDS.get(name.kind, lsp.CompletionItemKind.Class)
            yield lsp.CompletionItem(name.token.text, kind=item_kind, detail=name.kind)
    for word, meaning in (BUILT_IN if kinds is None else ROUTES if "route" in kinds else {}).items():
        yield lsp.CompletionItem(word, kind=lsp.CompletionItemKind.Property, detail=meaning)
