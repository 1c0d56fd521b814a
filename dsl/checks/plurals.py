"""Finds plurals that do not mean what they seem to: `choose cards`, `move 2 cards`, and `the cards` after a choice."""

import re
from collections.abc import Iterator

from .. import ir
from ..diagnostics import Edit, Fix
from ..resolve.names import fold_case, name_key, singular
from ..resolve.noun_phrase import NounPhrase
from ..syntax.tree import Syntax
from .expressions import parts_of
from .findings import Finding
from .source_text import SourceText

_ACTING_ON_THINGS = ("move", "take", "give", "flip", "show")


def find_misread_plurals(rules: ir.Rules, statements: list[ir.Statement], source: SourceText) -> Iterator[Finding]:
    plurals = _Plurals(rules, statements, source)
    for block in (node for script in source.scripts for node in script.walk() if node.kind == "block"):
        lines = block.children("statements")
        for index, line in enumerate(lines):
            if line.kind in ("choose", "pick"):
                for chosen in line.children("choices") if line.kind == "choose" else [line.child("drawn")]:
                    yield from plurals.in_choice(line.kind, NounPhrase.from_syntax(chosen), lines[index + 1 :])
            elif line.kind in _ACTING_ON_THINGS:
                yield from plurals.counted("pick", NounPhrase.from_syntax(line.child("thing")))
                if line.kind == "show":
                    yield from plurals.in_show(NounPhrase.from_syntax(line.child("thing")))


class _Plurals:
    def __init__(self, rules: ir.Rules, statements: list[ir.Statement], source: SourceText) -> None:
        self.source = source
        declared = [each.name for each in rules.pieces] + [each.name for each in rules.cards]
        declared += [each.name for each in rules.kinds] + [each.name for each in rules.definitions if each.things]
        built_in = ("space", "player", "opponent", "number", "wheel", "piece", "card")
        self.nouns = {fold_case(name): name for name in (*built_in, *declared)}
        self.piles = {fold_case(each.name) for each in rules.piles}
        self.other_names = self.piles | {fold_case(each.name) for each in rules.board.areas}
        parts = (part for statement in statements for part in parts_of(statement))
        self.number_filters = {part.at for part in parts if isinstance(part, ir.Attribute) and part.name == "number"}

    def _singular_of(self, phrase: NounPhrase) -> str | None:
        """The noun that a phrase ends in, if it has it in the plural."""
        word = name_key(phrase.words[-1]) if phrase.words else ""
        noun = singular(word, self.nouns) if word not in self.other_names else None
        return self.nouns[noun] if noun and noun != word else None

    def counted(self, verb: str, phrase: NounPhrase) -> Iterator[Finding]:
        noun = self._singular_of(phrase)
        if noun and phrase.head.kind == "bare" and phrase.words[0].at in self.number_filters:
            count = phrase.words[0].text
            message = f"`{self.source.text(phrase.head.at)}` means those whose number is {count}, not so many of them"
            several = f"put `{verb} a {noun} …` under `repeat {count} times:`"
            if verb == "choose":
                several = f"write `choose exactly {self.source.text(phrase.head.at)} …`"
            hint = f"{several}; for that number, write `a` or `every`"
            yield Finding(phrase.head.at, message, hint)

    def in_show(self, phrase: NounPhrase) -> Iterator[Finding]:
        """`show a card` shows all that match. A closer description may well fit just one."""
        noun = self.nouns.get(name_key(phrase.words[-1])) if phrase.words else None
        line = self.source.line(phrase.head.at)
        in_pile = any(fold_case(word) in self.piles for word in re.findall(r"\bin (?:\S+ )*?(\w+)(?= to |$)", line))
        is_narrowed = len(phrase.words) > 1 or re.search(r" (?:where|with) ", line)
        is_wide = phrase.is_head_only or in_pile or re.search(r" (?:next to|going) ", line)
        if noun and re.match(r"\s*show an? ", line, re.IGNORECASE) and is_wide and not is_narrowed:
            hint = f"for just one, `choose` or `pick` it first and `show the {noun}`; for all, write `every {noun}`"
            yield Finding(phrase.head.at, f"`show` shows every such {noun}, not just one", hint)

    def in_choice(self, verb: str, phrase: NounPhrase, rest: list[Syntax]) -> Iterator[Finding]:
        if counted := list(self.counted(verb, phrase)):
            yield from counted
            return
        plural, head = self._singular_of(phrase), phrase.head
        noun = plural or (self.nouns.get(name_key(phrase.words[-1])) if phrase.words else None)
        if noun is None:
            return
        references = self._plural_references(noun, rest)
        edits = [Edit(each.words[0].at, noun) for each in references]
        if (plural and head.kind in ("bare", "the")) or head.kind == "every":
            words = " ".join([*(each.text for each in phrase.words[:-1]), noun])
            one = f"{'an' if words[0].lower() in 'aeiou' else 'a'} {words}"
            several = f"write `choose 2 {phrase.words[-1].text}`" if verb == "choose" and plural else ""
            hint = f"write `{one}`; for several, {several or 'put it under `repeat 2 times:`'}"
            hint = (
                f"`{self.source.text(references[0].at)}` below is then every {noun} in the game; {hint}"
                if edits
                else hint
            )
            yield Finding(
                head.at, f"`{verb}` takes just one {noun}", hint, fixes=_fix(one, [Edit(head.at, one), *edits])
            )
        elif references:
            at = references[0].at
            message = f"`{self.source.text(at)}` means every {noun} in the game, not the one that was chosen"
            yield Finding(at, message, f"write `the {noun}`, or else `every {noun}`", fixes=_fix(f"the {noun}", edits))

    def _plural_references(self, noun: str, lines: list[Syntax]) -> list[NounPhrase]:
        """Each bare `the cards` that some lines act on."""
        found = []
        for node in (node for line in lines for node in line.walk()):
            if node.kind in _ACTING_ON_THINGS:
                phrase = NounPhrase.from_syntax(node.child("thing"))
                is_bare = phrase.head.kind == "the" and phrase.is_head_only and len(phrase.words) == 1
                if is_bare and self._singular_of(phrase) == noun:
                    found.append(phrase)
        return found


def _fix(text: str, edits: list[Edit]) -> tuple[Fix, ...]:
    return (Fix(f"write `{text}`", tuple(edits)),) if len({each.at.file for each in edits}) == 1 else ()
