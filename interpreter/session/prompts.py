"""Words a decision that has no `asking`: what is to be chosen, and what the script then does with it."""

from __future__ import annotations

from collections.abc import Mapping

from rulesrun.dsl import ir

from ..english import join_with_and, quantify, without_underscores
from ..narration.spoken_labels import SpokenLabels


def describe_decision(labels: SpokenLabels, choice: ir.Choose, known: Mapping[int, str]) -> str:
    """`choose where Doc goes`. By their ids, `known` has the script's public names, and operands with one option."""
    offer = choice.offers[0]
    if choice.is_menu:
        return "choose what to do"
    instead = "".join(f", or {each.label}" for each in choice.offers[1:])
    open_operands = tuple(each for each in offer.operands if each.local.id not in known)
    return _Prompt(labels, offer.model_copy(update={"operands": open_operands}), known).text() + instead


class _Prompt:
    def __init__(self, labels: SpokenLabels, offer: ir.Offer, known: Mapping[int, str]) -> None:
        self.labels, self.offer, self.known = labels, offer, known
        self.chosen = {operand.local.id for operand in offer.operands}
        self.wanted = join_with_and(self._operand(each) for each in offer.operands)

    def text(self) -> str:
        return f"choose {self._purpose(self.offer.body) or self.wanted}"

    def _purpose(self, script: ir.Script) -> str | None:
        """By the first statement that uses what was chosen. An `if` counts only if both its branches do the same."""
        for statement in script:
            if isinstance(statement, ir.If):
                then, otherwise = self._purpose(statement.then), self._purpose(statement.otherwise)
                if then or otherwise:
                    return then if then == otherwise else None
            elif isinstance(statement, ir.Choose):
                if statement.at_random and any(self._uses(each) for each in statement.offers[0].operands):
                    kind = self._noun(statement.offers[0].operands[0].local.type)
                    return f"{self.wanted} to draw {quantify(1, kind)} from"
                return self._purpose(statement.offers[0].body) if statement.at_random else None
            elif purpose := self._effect(statement):
                return purpose
        return None

    def _effect(self, statement: ir.Statement) -> str | None:
        wanted, is_chosen = self.wanted, self._is_chosen
        match statement:
            case ir.Move(thing=thing, to=to) if is_chosen(thing) and is_chosen(to) and len(self.chosen) == 2:
                return f"{self._operand(self.offer.operands[0])} and where it goes"
            case _ if len(self.chosen) > 1:
                return None
            case ir.Move(thing=thing, to=to) if is_chosen(to) and not self._uses(thing):
                is_spare = any(isinstance(each, ir.Quality) and each.name == "spare" for each in thing.walk())
                if is_spare:
                    return f"where to put {quantify(1, self._noun(thing.type))}"
                return f"where {self._thing(thing)} goes"
            case ir.Move(thing=thing, to=ir.PileOf() as pile) if is_chosen(thing):
                return f"{wanted} to put {'under' if statement.under else 'in'} {self._pile(pile)}"
            case ir.Move(thing=thing) if is_chosen(thing):
                return f"{wanted} to move"
            case ir.Take(thing=thing) if self._uses(thing):
                away = "out of play" if statement.for_good else "off the board"
                taken = f"{quantify(1, self._noun(thing.type))} from"
                return f"{wanted} to take {away if is_chosen(thing) else taken}"
            case ir.Show(cards=ir.Listed(values=(card,)), to=to) if is_chosen(card):
                is_own = isinstance(to, ir.Listed) and all(isinstance(each, ir.You) for each in to.values)
                return f"{wanted} to {'look at' if is_own else 'show' if to else 'show to everybody'}"
            case ir.Flip(card=card) if is_chosen(card):
                return f"{wanted} to turn {'up' if statement.faceup else 'facedown'}"
            case ir.Swap() if is_chosen(statement.first) or is_chosen(statement.second):
                return f"{wanted} to swap"
            case ir.Give(piece=piece, to=to) if is_chosen(piece) or is_chosen(to):
                return f"{wanted} to hand over" if is_chosen(piece) else f"who gets {self._thing(piece)}"
            case ir.Change(how="set", target=ir.Count() as counter, value=value) if is_chosen(value):
                return f"{wanted} for {self._counter(counter)}"
            case ir.Change(target=ir.Count(counter=ir.CLOSED, holder=link), value=ir.Constant(value=shut)) if is_chosen(
                link
            ):
                return f"{wanted} to {'close' if shut else 'open'}"
            case ir.Order(player=player) if is_chosen(player):
                return {"next": "who plays next", "miss": "who misses a turn", "out": "who is out"}[statement.what]
        return None

    def _is_chosen(self, value: ir.Value | None) -> bool:
        return isinstance(value, ir.Local) and value.id in self.chosen

    def _uses(self, node: ir.Node) -> bool:
        return any(isinstance(each, ir.Local) and each.id in self.chosen for each in node.walk())

    def _noun(self, type: ir.Type) -> str:
        return self.labels.name(type.of) if type.sort in ("piece", "card") else type.sort

    def _operand(self, operand: ir.Operand) -> str:
        """A bare number or word says nothing of what it is for, so it goes with the author's name for it."""
        type, name = operand.local.type, without_underscores(operand.local.name)
        if type.sort == "number" and name != "number":
            return f"a number ({name})"
        is_named = type.sort == "word" or name == "opponent"
        return quantify(1, name if is_named else self._noun(type))

    def _thing(self, thing: ir.Value) -> str:
        """A piece or a card, by its name if everybody knows which it is."""
        if isinstance(thing, ir.Attribute) and thing.name == "piece":
            thing_or_word = thing.of
            if isinstance(thing_or_word, ir.Local) and thing_or_word.id in self.known:
                return self.known[thing_or_word.id]
        if isinstance(thing, ir.Local) and thing.id in self.known:
            return self.known[thing.id]
        if isinstance(thing, ir.Constant) and thing.type.sort == "piece":
            kind = self.labels.layout.pieces[thing.type.of].kind
            if kind.names:
                return self.labels.word(kind.names[thing.value])
        is_yours = thing.type.sort == "piece" and any(
            isinstance(each, ir.Operation)
            and each.operator == "is"
            and any(isinstance(operand, ir.You) for operand in each.operands)
            for each in thing.walk()
        )
        return f"{'your' if is_yours else 'the'} {self._noun(thing.type)}"

    def _pile(self, pile: ir.PileOf) -> str:
        whose = "the" if pile.owner is None else self._whose(pile.owner)
        family = next(each.family for each in self.labels.rules.piles if each.name == pile.pile)
        return f"{whose} {self.labels.name(family if pile.key else pile.pile)}"

    def _counter(self, counter: ir.Count) -> str:
        family = next(each.family for each in self.labels.rules.counters if each.name == counter.counter)
        name, holder = self.labels.name(family or counter.counter), counter.holder
        if holder is not None and holder.type == ir.PLAYER:
            return f"{self._whose(holder)} {name}"
        if isinstance(holder, ir.Local) and holder.id in self.known:
            return f"the {name} {'on' if holder.type == ir.SPACE else 'of'} {self.known[holder.id]}"
        return f"the {name}"

    def _whose(self, player: ir.Value) -> str:
        if isinstance(player, ir.You):
            return "your"
        is_known = isinstance(player, ir.Local) and player.id in self.known
        return f"{self.known[player.id]}'s" if isinstance(player, ir.Local) and is_known else "a player's"
