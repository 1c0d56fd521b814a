"""Finds deals that draw on cards that were already dealt, because they do not say where the cards come from."""

from typing import NamedTuple

from .. import ir
from ..diagnostics import Fix
from .expressions import normal_form
from .findings import Finding
from .possible_values import PossibleValues
from .source_text import SourceText, line_reference
from .traversal import child_scripts, scripts_of, statements_in


class _Placed(NamedTuple):
    """Cards that a line has put in a hand or on the board. `faces` None is any of the kind."""

    statement: ir.Deal | ir.Move
    kind: str
    faces: frozenset[int] | None
    shuffled: bool = False


def find_repeated_deals(values: PossibleValues, source: SourceText) -> list[Finding]:
    deals = _Deals(values, source)
    setup, *others = scripts_of(values.rules)
    placed = deals.visit(setup, [])
    called = {each.procedure for each in statements_in(setup) if isinstance(each, ir.Do)}
    in_setup = {id(each.body) for each in values.rules.procedures if each.name in called}
    for script in others:
        deals.visit(script, [] if id(script) in in_setup else [each._replace(shuffled=False) for each in placed])
    return list(deals.found.values())


class _Deals:
    def __init__(self, values: PossibleValues, source: SourceText) -> None:
        self.values, self.source = values, source
        self.in_setup = set(map(id, statements_in(values.rules.setup)))
        self.found: dict[int, Finding] = {}
        self.stocks: dict[str, str] = {}  # By kind of card: the shared pile that all of them were put in.

    def visit(self, script: ir.Script, placed: list[_Placed]) -> list[_Placed]:
        """Takes the cards that are placed before a script, and returns those placed after it."""
        for statement in script:
            known = self.values.before.get(id(statement), {})
            match statement:
                case ir.Deal(
                    places=ir.Listed(values=(ir.PileOf(owner=None) as pile,)), cards=ir.Every(), each=None
                ) if not placed:
                    self.stocks[pile.type.of] = pile.pile
                case ir.Deal():
                    new = _Placed(statement, statement.cards.type.of, self.values.of_things(statement.cards, known))
                    self._check(statement, new, placed)
                    placed = [*placed[-20:], new]
                case ir.ForEach(things=ir.Every(type=type), body=(ir.Move() | ir.Take() as each,)) if (
                    type.sort == "card"
                ):
                    placed = [one for one in placed if one.kind != type.of]
                    if isinstance(each, ir.Move) and isinstance(each.to, ir.PileOf) and not each.to.owner:
                        self.stocks[type.of] = each.to.pile
                case ir.Move(thing=card, to=to) if card.type.sort == "card":
                    if not isinstance(to, ir.PileOf) or to.owner:
                        placed = [*placed[-20:], _Placed(statement, card.type.of, self.values.of(card, known))]
                case ir.Shuffle():
                    placed = [each._replace(shuffled=True) for each in placed]
                case ir.Do():
                    inside = statements_in(self.values.flow.procedures[statement.procedure])
                    placed = [] if any(isinstance(each, ir.Move | ir.Take | ir.Do) for each in inside) else placed
                case ir.Repeat() | ir.ForEach():
                    placed = self.visit(statement.body, placed)
                    self._check_loop(statement)
                case _ if children := child_scripts(statement):
                    placed = max((self.visit(child, placed) for child in children), key=len)
        return placed

    def _check_loop(self, loop: ir.Repeat | ir.ForEach) -> None:
        """A deal in a loop draws on what its own earlier rounds dealt, unless each round has its own cards."""
        if any(isinstance(each, ir.Move | ir.Take | ir.Shuffle | ir.Do) for each in statements_in(loop.body)):
            return
        for deal in (each for each in loop.body if isinstance(each, ir.Deal) and isinstance(each.cards, ir.Every)):
            again = _Placed(deal, deal.cards.type.of, None)
            self._check(deal, again, [again])

    def _check(self, deal: ir.Deal, new: _Placed, placed: list[_Placed]) -> None:
        if not _is_from_anywhere(deal.cards):
            return
        places = normal_form(deal.places)
        same_kind = [each for each in placed if each.kind == new.kind]
        if any(
            x.shuffled and isinstance(x.statement, ir.Deal) and normal_form(x.statement.places) == places
            for x in same_kind
        ):
            return  # A fresh deal, for a new round.
        overlaps = (x for x in same_kind if x.faces is None or new.faces is None or x.faces & new.faces)
        if earlier := next((x for x in overlaps if not self._is_drawn_last(x, deal)), None):
            self.found.setdefault(id(deal), self._finding(deal, earlier))

    def _is_drawn_last(self, earlier: _Placed, deal: ir.Deal) -> bool:
        """Whether a deal of so many in setup comes to the undealt cards first, and so does what was meant.

        A deal takes from the pile declared last, then from the other piles, the spare cards and the board.
        """
        if deal.each is None or id(deal) not in self.in_setup:
            return False
        line = earlier.statement
        target = line.places if isinstance(line, ir.Deal) else line.to
        if target.type == ir.SPACE:
            return True
        order = [each.name for each in self.values.rules.piles]
        piles = [order.index(each.pile) for each in target.walk() if isinstance(each, ir.PileOf | ir.Piles)]
        stock = self.stocks.get(earlier.kind)
        return bool(stock and piles and max(piles) < order.index(stock))

    def _finding(self, deal: ir.Deal, earlier: _Placed) -> Finding:
        verb = "dealt" if isinstance(earlier.statement, ir.Deal) else "moved"
        line = "it has already" if earlier.statement is deal else line_reference(earlier.statement.at, deal.at)
        message = f"this deal can take back cards that {line} {verb}"
        start = r"(deal\s+(?:\S+\s+from\s+|(?=every\b)))"
        if stock := self.stocks.get(earlier.kind):
            is_whole = isinstance(deal.cards, ir.Every)
            edit = self.source.edit(deal.at, start + r"(?:every\s+|the\s+)?\w+", rf"\1{stock}") if is_whole else None
        else:
            edit = self.source.edit(deal.at, start + r"(every\s+|the\s+)?(\w+)", r"\1\2spare \3")
        if (
            isinstance(earlier.statement, ir.Deal)
            and earlier.statement.each is None
            and earlier.statement.places.type.sort == "pile"
        ):
            return Finding(deal.at, message, "none are left over; say which pile they come from, or change that deal")
        hint = f"it draws on every {earlier.kind}, wherever it lies; " + (
            f"write `{edit.text}`" if edit else f"deal from `{stock or 'every spare ' + earlier.kind}`"
        )
        return Finding(deal.at, message, hint, fixes=(Fix(f"write `{edit.text}`", (edit,)),) if edit else ())


def _is_from_anywhere(cards: ir.Things) -> bool:
    """Whether a description of cards asks only about their faces."""
    about_faces = ir.Where | ir.Every | ir.Local | ir.Constant | ir.Operation | ir.Marked | ir.Type
    return all(
        isinstance(each, about_faces) or (isinstance(each, ir.Attribute) and each.name in ("number", "face", "cell"))
        for each in cards.walk()
    )
