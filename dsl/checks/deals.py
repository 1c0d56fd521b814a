"""Finds deals that need more cards than there are."""

from collections import Counter
from collections.abc import Iterator
from typing import assert_never

from .. import ir
from .findings import Finding
from .space_analysis import SpaceAnalysis
from .traversal import child_scripts, scripts_of


def find_short_deals(rules: ir.Rules) -> Iterator[Finding]:
    """Deals that must run out of cards. Those of setup add up, as long as no card can have gone back."""
    counter = _DealCounter(rules)
    for script in scripts_of(rules):
        yield from counter.check_script(script, 1 if script is rules.setup else 0)


class _DealCounter:
    def __init__(self, rules: ir.Rules) -> None:
        self.rules = rules
        self.analysis = SpaceAnalysis(rules)
        self.dealt: Counter[tuple[str, str]] = Counter()

    def check_script(self, script: ir.Script, times: int) -> Iterator[Finding]:
        """`times` is how often the script surely runs, or 0 where nothing adds up."""
        for statement in script:
            match statement:
                case ir.Deal():
                    yield from self._check_deal(statement, times)
                case ir.Repeat(times=ir.Constant(value=rounds)) if _only_deals(statement.body):
                    yield from self.check_script(statement.body, times * max(rounds, 0))
                case ir.ForEach() if _only_deals(statement.body):
                    yield from self.check_script(statement.body, times * self._min_count(statement.things))
                case ir.Shuffle() | ir.Show() | ir.Let() | ir.Change():
                    pass
                case (
                    ir.If() | ir.Repeat() | ir.ForEach() | ir.Leave() | ir.Choose() | ir.Roll() | ir.Dial() | ir.Move()
                    | ir.Take() | ir.Give() | ir.Become() | ir.Swap() | ir.Flip() | ir.Do() | ir.Acting() | ir.Order()
                    | ir.Score() | ir.Finish() | ir.Say()
                ):  # fmt: skip
                    self.dealt.clear()
                    for child in child_scripts(statement):
                        yield from self.check_script(child, 0)
                case _:
                    assert_never(statement)

    def _check_deal(self, deal: ir.Deal, times: int) -> Iterator[Finding]:
        kind, places = deal.cards.type.of, self._min_count(deal.places)
        have = self._max_cards(deal.cards)
        need = places * (deal.each.value if isinstance(deal.each, ir.Constant) else deal.each is None)
        source = _shared_pile(deal.cards)
        earlier = 0
        if times and source and deal.each:
            earlier, need = self.dealt[kind, source], need * times
            self.dealt[kind, source] += need
        for target in (each.pile for each in deal.places.walk() if isinstance(each, ir.PileOf | ir.Piles)):
            del self.dealt[kind, target]
        if need > have - earlier >= 0:
            left = f"{have - earlier:,} of the {have:,} are left" if earlier else f"there are only {have:,}"
            hint = f"dealing stops when the cards run out; add to `cards {kind}`, or deal fewer"
            yield Finding(deal.at, f"this deal needs {need:,} cards, but {left}", hint)

    def _min_count(self, things: ir.Things) -> int:
        if things.type.sort == "space":
            return len(self.analysis.of_things(things).must)
        match things:
            case ir.Piles():
                shared = any(each.name == things.pile and not each.per_player for each in self.rules.piles)
                return 1 if shared else self.rules.players
            case ir.Every() if things.type.sort == "player":
                return self.rules.players
            case ir.Listed():
                return min(len(things.values), 1)
            case (
                ir.Every() | ir.Numbers() | ir.Where() | ir.Best() | ir.AnyOf() | ir.Places() | ir.Reach()
                | ir.Between() | ir.DefinedThings()
            ):  # fmt: skip
                return 0
            case _:
                assert_never(things)

    def _max_cards(self, cards: ir.Things) -> int:
        faces = next(each.faces for each in self.rules.cards if each.name == cards.type.of)
        while isinstance(cards, ir.Where):
            match cards.condition:
                case ir.Marked(thing=ir.Local(id=it), word=ir.Constant(value=mark)) if it == cards.each.id:
                    faces = tuple(face for face in faces if mark in face.marks or mark == face.word)
            cards = cards.things
        return sum(face.copies for face in faces)


def _only_deals(script: ir.Script) -> bool:
    return all(isinstance(each, ir.Deal | ir.Shuffle | ir.Show) for each in script)


def _shared_pile(cards: ir.Things) -> str:
    """The one shared pile that the cards are taken from, if that is all that the description says."""
    match cards:
        case ir.Where(things=ir.Every(), condition=ir.Lies(places=ir.Listed(values=(ir.PileOf(owner=None) as pile,)))):
            return pile.pile
    return ""
