"""Finds the line of a script that `before`, `after` or `instead of` quotes, and puts a variant's lines there.

The quoted words are the *anchor*. They name a line by its first word, and by as many of its other words as it takes.
"""

from collections.abc import Container, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from ..diagnostics import Diagnostic, Fix, Note, Span
from ..syntax.formatter import in_quotes
from ..syntax.lexer import Token, tokenize_line
from ..syntax.lines import SourceLine, join_spans, plain_lines
from ..wording import backquote_all, closest_match, format_list
from .declarations import with_block

Side = Literal["before", "after", "instead"]

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_FILLERS = ("the", "a", "you", "your")
_VERBS = {
    "choice": "choose", "choosing": "choose", "moving": "move", "rolling": "roll", "throw": "roll", "throwing": "roll",
    "spinning": "spin", "dialling": "dial", "dialing": "dial", "dealing": "deal", "shuffling": "shuffle",
    "picking": "pick", "showing": "show", "taking": "take", "swapping": "swap", "adding": "add",
}  # fmt: skip
_ALIKE = {"roll": "spin", "spin": "roll"}
_MAX_OFFERED = 4


class _Candidate(NamedTuple):
    """A line that an anchor can name, with its words as the author of the base wrote them."""

    line: SourceLine
    words: list[str]


def insert_at_anchor(
    script: SourceLine,
    label: str,
    side: Side,
    anchor: Sequence[Token],
    new: list[SourceLine],
    added: Container[Span],
    sources: Mapping[str, str],
) -> SourceLine | Diagnostic:
    """The script with the new lines in place, or the error if the anchor names no line or several.

    `added` holds the lines that the same variant has put in already. No anchor names them, and new lines follow them.
    """
    candidates = [_Candidate(line, _written_words(line, sources)) for line in _statements(script, added)]
    found, takes_all = _select([_word(token) for token in anchor], candidates)
    at, quoted = join_spans(anchor[0].at, anchor[-1].at), _join([_word(token) for token in anchor])
    if found and (len(found) == 1 or takes_all):
        if side != "after" and any(_is_action(each.line) for each in found):
            fix = Fix.replacing(at, "choose one")
            message = "only `after` can name an action, whose first lines these then become"
            return Diagnostic("error", at, message, "name a line of the script", (fix,))
        return _insert(script, {id(each.line) for each in found}, side, new, added)
    offered = found or candidates
    anchors = [_shortest_anchor(each, candidates) for each in offered[:12]]
    hint = f"write {format_list(backquote_all(anchors), most=12)}"
    if not found:
        close = closest_match(quoted, anchors)
        fixes: tuple[Fix, ...] = (Fix.replacing(at, close),) if close else ()
        return Diagnostic("error", at, f"{label} has no line like `{quoted}`", hint, fixes)
    choices = [*anchors[:_MAX_OFFERED], f"every {quoted}"]
    notes = (Note(each.line.at, f"this is `{name}`") for each, name in zip(found, anchors[:_MAX_OFFERED], strict=False))
    message = f"{label} has {len(found)} lines like `{quoted}`"
    fixes = tuple(Fix.replacing(at, choice) for choice in choices)
    return Diagnostic("error", at, message, f"{hint}; or `every {quoted}`", fixes, tuple(notes))


def list_anchors(script: SourceLine, sources: Mapping[str, str]) -> list[str]:
    """A short anchor for each line of a script."""
    candidates = [_Candidate(line, _written_words(line, sources)) for line in _statements(script, ())]
    return [_shortest_anchor(each, candidates) for each in candidates[:40]]


def _word(token: Token) -> str:
    return in_quotes(token.text).casefold() if token.kind == "STRING" else token.text.casefold()


def _join(words: Sequence[str]) -> str:
    text = " ".join(words)
    for sign, tight in ((" ,", ","), (" 's", "'s"), (" . ", "."), ("( ", "("), (" )", ")")):
        text = text.replace(sign, tight)
    return text


def _written_words(line: SourceLine, sources: Mapping[str, str]) -> list[str]:
    at = line.tokens[0].at
    rows = sources.get(at.file, "").split("\n", at.line)
    row = rows[at.line - 1] if len(rows) >= at.line else ""
    is_whole = row.strip() and not row.lstrip().startswith("#") and line.at.end_line == at.line
    tokens = tokenize_line(row, at.file, at.line) if is_whole else line.tokens
    return [_word(token) for token in tokens if token.word != ":"]


def _is_action(line: SourceLine) -> bool:
    return line.tokens[0].kind == "STRING"


def _is_otherwise(line: SourceLine) -> bool:
    return plain_lines(line)[0].tokens[0].word == "otherwise"


def _statements(parent: SourceLine, added: Container[Span]) -> Iterator[SourceLine]:
    """Every statement and labelled action under a line, in the order written, other than those `added`."""
    for line in parent.block:
        if line.at in added:
            continue
        if not _is_otherwise(line):
            yield line
        holds_descriptions = [token.word for token in line.tokens[:2]] in (["choose", ":"], ["choose", ","])
        if not holds_descriptions:
            yield from _statements(line, added)


def _select(words: list[str], candidates: list[_Candidate]) -> tuple[list[_Candidate], bool]:
    """The lines that an anchor fits, and whether it asks for all of them."""
    if exact := [each for each in candidates if each.words == words]:
        return exact, False
    if found := _matching(words, candidates):
        return found, False
    first, *rest = words
    if rest and first in _FILLERS:
        return _select(rest, candidates)
    if rest and first in ("every", "each"):
        return _select(rest, candidates)[0], True
    if rest and first in (*_ORDINALS, "last"):
        found = _select(rest, candidates)[0]
        return found[-1:] if first == "last" else found[_ORDINALS.index(first) :][:1], False
    verb = _VERBS.get(first, first)
    for spelling in (verb, _ALIKE.get(verb, verb), f'"{first}"'):
        if found := _matching([spelling, *(word for word in rest if word not in _FILLERS)], candidates):
            return found, False
    return [], False


def _matching(words: list[str], candidates: list[_Candidate]) -> list[_Candidate]:
    def fits(line: list[str]) -> bool:
        remaining = iter(line)
        return line[0] == words[0] and all(word in remaining for word in words)

    return [each for each in candidates if fits(each.words)]


def _shortest_anchor(wanted: _Candidate, candidates: list[_Candidate]) -> str:
    """The fewest opening words that name just this line, or else its first word with an ordinal."""
    words = wanted.words
    for length in range(1, min(len(words), 12) + 1):
        is_cut_short = length < len(words) and length > 1 and words[length - 1] in (*_FILLERS, "as", "to", "is", "(")
        found, _ = _select(words[:length], candidates)
        if not is_cut_short and len(found) == 1 and found[0] is wanted:
            return _join(words[:length])
    position = [id(each) for each in _matching(words[:1], candidates)].index(id(wanted))
    return f"the {_ORDINALS[position]} {words[0]}" if position < len(_ORDINALS) else _join(words)


def _insert(
    parent: SourceLine, targets: set[int], side: Side, new: list[SourceLine], added: Container[Span]
) -> SourceLine:
    """A statement's `otherwise` lines belong to it, so nothing comes between them."""
    statements: list[list[SourceLine]] = []
    for line in parent.block:
        if _is_otherwise(line):
            statements[-1].append(line)
        else:
            statements.append([line])
    block: list[SourceLine] = []
    waiting: list[SourceLine] = []
    for statement in statements:
        lines = [_insert(line, targets, side, new, added) for line in statement]
        if statement[0].at not in added:
            block, waiting = block + waiting, []
        if id(statement[0]) not in targets:
            block += lines
        elif _is_action(statement[0]):
            block.append(with_block(lines[0], new + lines[0].block))
        elif side == "after":
            block, waiting = block + lines, new
        else:
            block += new + lines if side == "before" else new
    return with_block(parent, block + waiting)


def tokens_within(line: SourceLine, at: Span) -> list[Token]:
    """The tokens of a line that lie in a span."""
    return [token for token in line.tokens if at[1:3] <= token.at[1:3] < at[3:]]
