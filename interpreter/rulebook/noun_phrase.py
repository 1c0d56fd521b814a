"""A noun phrase whose article and number are still open."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from .grammar import join, owned, plural, with_article

_PLURAL_VERBS = {"is": "are", "has": "have", "shows": "show", "does": "do", "belongs": "belong"}
_ENDS_IN_OTHER_THINGS = re.compile(r", passing over |, by .* only$")


@dataclass(frozen=True)
class NounPhrase:
    """`unoccupied` + `space` + `on the lane` + `whose number is 3`.

    `proper` is a phrase that takes no article, such as `you` or `Doc`. `definite` prefers `the` to `a`.
    """

    noun: str
    adjectives: tuple[str, ...] = ()
    owner: str = ""
    tails: tuple[str, ...] = ()
    clauses: tuple[str, ...] = ()
    provisos: tuple[str, ...] = ()
    proper: str = ""
    definite: bool = False
    alternatives: tuple[NounPhrase, ...] = ()

    @property
    def is_bare(self) -> bool:
        return self == NounPhrase(self.noun)

    def with_adjective(self, adjective: str) -> NounPhrase:
        return replace(self, adjectives=(*self.adjectives, adjective))

    def with_tail(self, tail: str) -> NounPhrase:
        return replace(self, tails=(*self.tails, tail))

    def one(self) -> str:
        """Any one of them: `a pawn`, `one of your pawns`."""
        if self.proper or self.alternatives:
            return self.proper or join((each.one() for each in self.alternatives), "or")
        if self.definite:
            return self.the()
        return f"one of {self._owned(True)}" if self.owner else with_article(self.words())

    def the(self) -> str:
        """The only one: `the start space`, `your dwarf`."""
        if self.proper or self.alternatives:
            return self.one()
        return self._owned(False) if self.owner else f"the {self.words()}"

    def every(self, each: str = "every") -> str:
        if self.proper or self.alternatives:
            return self.proper or join(choice.every(each) for choice in self.alternatives)
        if self.owner:
            return self.the() if self.definite else f"{'all' if each == 'every' else each} of {self._owned(True)}"
        return f"{each} {self.words()}"

    def many(self) -> str:
        """The plural with no article: `pawns on the lane`, `your pawns`."""
        if self.proper or self.alternatives:
            return self.proper or join(each.many() for each in self.alternatives)
        return self._owned(True) if self.owner else self.words(True)

    def words(self, several: bool = False) -> str:
        """With no article, to follow `no` or a number: `pawn of yours on the lane`."""
        if self.proper or self.alternatives:
            return f"{plural(self.noun) if several else self.noun} among {self.every()}"
        owner = "yours" if self.owner == "you" else "theirs" if self.owner == "them" else self.owner
        owner += "'s" * owner.endswith("opponent")
        return self._head(several) + (f" of {owner}" if owner else "") + self._rest(several)

    def plural_clauses(self) -> str:
        """The clauses, as they are said of several things."""
        return join(map(_in_the_plural, self.clauses))

    def _owned(self, several: bool) -> str:
        return owned(self.owner, self._head(several)) + self._rest(several)

    def _head(self, several: bool) -> str:
        return " ".join((*self.adjectives, plural(self.noun) if several else self.noun))

    def _rest(self, several: bool) -> str:
        tails, clauses = list(self.tails), list(self.clauses)
        # What came after `passing over nothing but spaces` would seem to be about those, so that goes last.
        way = next((each for each in tails if _ENDS_IN_OTHER_THINGS.search(each)), None)
        if way and (clauses or way != tails[-1]):
            tails.remove(way)
            clauses.append(way if way.startswith("that ") else f"that is {way}")
        clauses = [_in_the_plural(each) for each in clauses] if several else clauses
        text = "".join(f" {each}" for each in tails) + (f" {join(clauses)}" if clauses else "")
        return text + (f" (provided that {re.sub('^that ', 'the ', join(self.provisos))})" if self.provisos else "")


def _in_the_plural(clause: str) -> str:
    verb = re.compile(rf"\b(that|who) ({'|'.join(_PLURAL_VERBS)})\b")
    return verb.sub(lambda found: f"{found[1]} {_PLURAL_VERBS[found[2]]}", clause, 1)
