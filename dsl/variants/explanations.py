"""Keeps a base's `explain` lines true in a variant.

A sentence speaks for the lines below it. It must not speak for lines that a variant adds, nor outlive a change to what
its lines use. Either way a bare `explain` takes over, after which the rulebook words the lines itself.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

from ..diagnostics import Span
from ..syntax.lines import SourceLine
from ..wording import states_a_number
from .declarations import Declaration, with_block

_SCRIPTS = ("setup", "turn", "rule", "procedure")
_MEANINGS = ("adjective", "noun", "attribute", "procedure")
_NOT_RULES = ("title", "about", "limit", "strategy", "drawing", "example")


def update_explanations(
    base: Sequence[Declaration], merged: list[Declaration], file: str, sources: Mapping[str, str]
) -> list[Declaration]:
    """The declarations of the variant in `file`, with no sentence left that it may have made untrue."""
    explained = [each.kind in _SCRIPTS and any(map(_is_explain, _lines_in(each.line))) for each in merged]
    if not any(explained):
        return merged
    changes = _Changes(base, merged, file, sources)
    return [
        Declaration.of(changes.updated(each.line), sources) if has_sentences else each
        for each, has_sentences in zip(merged, explained, strict=True)
    ]


def _is_explain(line: SourceLine) -> bool:
    return line.tokens[0].symbol == "EXPLAIN"


def _lines_in(line: SourceLine) -> Iterator[SourceLine]:
    yield line
    for each in line.block:
        yield from _lines_in(each)


def _stems(words: Iterable[str]) -> set[str]:
    """Near enough to match a plural with its singular; a false match only costs a sentence."""
    return {re.sub(r"(ies|es|s|e|y)$", "", word.casefold()) for word in words}


def _names(lines: Iterable[SourceLine]) -> set[str]:
    tokens = (token for top in lines for line in _lines_in(top) for token in line.tokens)
    return _stems(token.text for token in tokens if token.symbol == "NAME")


def _text(declaration: Declaration) -> list[str]:
    return [token.text for line in _lines_in(declaration.line) if not _is_explain(line) for token in line.tokens]


def _places(statements: Iterable[SourceLine]) -> list[Span]:
    return [line.at for each in statements for line in _lines_in(each) if not _is_explain(line)]


def _spoken_for(block: list[SourceLine]) -> Iterator[tuple[Span, list[Span]]]:
    """Each sentence of a block, with the lines below it up to the next."""
    for index, line in enumerate(block):
        if _is_explain(line):
            yield line.at, _places(takewhile(lambda each: not _is_explain(each), block[index + 1 :]))


class _Changes:
    """What a variant changes, as the names that a sentence or its lines must not depend on."""

    def __init__(self, base: Sequence[Declaration], merged: list[Declaration], file: str, sources: Mapping[str, str]):
        self.file, self.sources = file, sources
        self.uses: dict[str, set[str]] = {}  # The names in each declaration, by its own name.
        self.meanings: set[str] = set()  # Words, procedures and switches that changed: no sentence over them holds.
        self.amounts: set[str] = set()  # Components and numbers that changed: a sentence with a figure in it may not.
        self.gone: set[str] = set()  # What no sentence may mention.
        self.options: set[str] = set()
        self.spoken_for = dict(each for old in base for line in _lines_in(old.line) for each in _spoken_for(line.block))
        now = {(*each.key, each.subject): each for each in merged}
        for old in base:
            own = _stems([old.key[1]]) if old.name else set()
            if old.kind in _NOT_RULES:
                continue
            if old.kind not in ("rule", "setup", "turn") and own:
                self.uses.setdefault(min(own), set()).update(_names([old.line]))
            new = now.get((*old.key, old.subject))
            if new is None or (_text(new) != _text(old) and old.kind != "players"):
                self._note(old, new, own)

    def _note(self, old: Declaration, new: Declaration | None, own: set[str]) -> None:
        names, kept = _names([old.line]), _names([new.line] if new else [])
        if old.kind == "option":
            is_number = old.line.tokens[3].kind != "WORD"
            (self.amounts if is_number else self.meanings).update(own)
            self.options |= own if new else set()
            self.gone |= set() if new else own
        elif old.kind in _MEANINGS:
            self.meanings |= own
        elif old.kind == "rule":
            self.gone |= _stems(old.key[1].split("_")[-1:]) if new is None else set()
        elif old.kind not in _SCRIPTS:
            self.amounts |= own or names
            self.gone |= (names - own) if old.kind == "wheel" else names - kept
            self.meanings |= own if old.kind in ("pile", "counter") else set()

    def updated(self, heading: SourceLine) -> SourceLine:
        """The same block, with a bare `explain` for each outdated run of sentences and before each extension."""
        block: list[SourceLine] = []
        lines, start = heading.block, 0
        while start < len(lines):
            middle = end = start
            while middle < len(lines) and _is_explain(lines[middle]) and self._continues(lines, start, middle):
                middle = end = middle + 1
            while end < len(lines) and not _is_explain(lines[end]) and self._continues(lines, start, end):
                end += 1
            sentences, statements = lines[start:middle], lines[middle:end]
            if sentences and self._is_outdated(sentences, statements, heading):
                sentences = [_bare(sentences[0])]
            elif not sentences and (earlier := [each for each in block if _is_explain(each)]):
                sentences = [_bare(earlier[-1])] if len(earlier[-1].tokens) > 1 else []
            block += [*sentences, *(self.updated(each) if each.block else each for each in statements)]
            start = end
        return with_block(heading, block)

    def _continues(self, lines: list[SourceLine], start: int, index: int) -> bool:
        """Whether a line was written in one block with the line before it, and not under another `extend`."""
        if index == start:
            return True
        before, at = lines[index - 1].at, lines[index].at
        if before.file != at.file:
            return False
        between = self.sources[at.file].split("\n")[before.line : at.line - 1]
        return not any(text[:1] not in " \t#" for text in between)

    def _is_outdated(self, sentences: list[SourceLine], statements: list[SourceLine], heading: SourceLine) -> bool:
        if sentences[0].at.file == self.file:
            return False
        if self.spoken_for.get(sentences[-1].at) != _places(statements):
            return True
        used = self._reached(_names(statements))
        values = self._reached(_names(sentences))
        text = " ".join(token.text for each in sentences for token in each.tokens if token.kind == "STRING")
        unnamed = used - (values & self.options)
        # A sentence may tell of a case that has no lines, such as a face that does nothing, until a variant adds some.
        added_tests = (each for each in heading.block if each.at.file == self.file and each.tokens[0].word == "if")
        new_cases = _stems(token.text for each in added_tests for token in each.tokens) & (used - _names(statements))
        return bool(
            unnamed & self.meanings
            or new_cases & _stems(re.findall(r"\w+", text))
            or (_names(sentences) | _stems(re.findall(r"\w+", text))) & self.gone
            or (unnamed & self.amounts and states_a_number(text))
        )

    def _reached(self, names: set[str]) -> set[str]:
        waiting = list(names)
        for name in waiting:
            waiting += self.uses.get(name, set()) - set(waiting)
        return set(waiting)


def _bare(sentence: SourceLine) -> SourceLine:
    return replace(sentence, tokens=[replace(sentence.tokens[0], comments_above=(), comment="")])
