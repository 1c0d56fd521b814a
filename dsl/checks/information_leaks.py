"""Holds every strategy to what its seat knows, by following secrets through the scripts to each decision."""

from collections.abc import Iterator
from typing import NamedTuple, assert_never

from .. import ir
from ..diagnostics import Diagnostic
from .findings import statements_in
from .reads import Reads, Secret, Secrets
from .sight import EVERYBODY, NOBODY, Facts, Scene, Seats, identity

_YOU = "you"


class _Spot(NamedTuple):
    """A place in a script. `branch` holds the secrets that decide whether play comes here."""

    scene: Scene
    in_secret: bool
    branch: Secrets


def peeking(rules: ir.Rules) -> Iterator[Diagnostic]:
    """An error for each `prefer` that depends on something its seat may not know."""
    if not any(strategy.preferences for strategy in rules.strategies):
        return
    trail = _Trail(rules)
    for strategy in rules.strategies:
        for preference in strategy.preferences:
            for scene in trail.scenes_of(preference):
                secrets = trail.reads.of(preference.score, scene)
                yield from (_blame(strategy, secret) for seat, secret in secrets.items() if seat != scene.you)


def _blame(strategy: ir.Strategy, secret: Secret) -> Diagnostic:
    what, hint = {
        "card": (
            f"the face of a {secret.name} that its seat may not have seen",
            f"ask first whether it is `known`, as in `a known {secret.name}`, or keep to your own piles",
        ),
        "counter": (f"a `{secret.name}` that its seat cannot see", "a seat sees only its own, if `seen by its owner`"),
        "choice": (f"`{secret.name}`, which came up in another seat's secret", "leave it out of the strategy"),
    }[secret.sort]
    at = secret.at
    if secret.through:
        name, at = secret.through
        where = f"line {secret.at.line}" + (f" of {secret.at.file}" if secret.at.file != at.file else "")
        hint = f"`{name}` depends on it, at {where}; {hint}"
    return Diagnostic("error", at, f"the strategy `{strategy.name}` reads a secret: {what}", hint)


class _Trail:
    """Goes over the scripts until no name takes on a new secret, and keeps the scene at every offer."""

    def __init__(self, rules: ir.Rules) -> None:
        self.reads = Reads(rules)
        self.sight = self.reads.sight
        self.procedures = {each.name: each for each in rules.procedures}
        self.scenes: dict[int, list[Scene]] = {}
        self.owners: dict[int, object] = {}  # Who `you` was where each name was made.
        self.passed: dict[int, Seats] = {}  # Who is in on a parameter, at every call.
        self.hushed: set[str] = set()
        self.unsteady: set[int] = set()
        self.not_cards: set[object] = set()
        inside = (each for procedure in rules.procedures for each in statements_in(procedure.body))
        self.shuffling_procedures = any(isinstance(each, ir.Shuffle) for each in inside)
        before = None
        while before != (now := self._progress()):
            before = now
            start = _Spot(Scene(_YOU, {}), False, {})
            self._script(rules.setup, start)
            self._script(rules.turn, start)
            for rule in rules.rules:
                self._script(
                    (*rule.found, *rule.body), _knowing(start, self.sight.given(rule.guard, True, start.scene))
                )
            for each in rules.procedures:
                spot = start._replace(in_secret=each.name in self.hushed)
                for local in each.parameters:
                    spot = self._bind(local, {}, self.passed.get(local.id, EVERYBODY), spot)
                self._script(each.body, spot)

    def scenes_of(self, preference: ir.Preference) -> list[Scene]:
        scenes = self.scenes.get(preference.choice, [])
        return scenes if preference.offer is None else scenes[preference.offer : preference.offer + 1]

    def _progress(self) -> object:
        return sum(map(len, self.reads.locals.values())), dict(self.passed), len(self.hushed), len(self.unsteady)

    def _taint(self, local: ir.Local, secrets: Secrets) -> None:
        self.reads.locals[local.id] = secrets | self.reads.locals.get(local.id, {})

    def _bind(self, local: ir.Local, secrets: Secrets, seats: Seats, spot: _Spot) -> _Spot:
        self.owners[local.id] = spot.scene.you
        self._taint(local, secrets)
        if local.type.sort != "card":
            self.not_cards.add(local.id)
        return spot if local.id in self.unsteady or not seats else _knowing(spot, {local.id: seats})

    def _drawn(self, local: ir.Local, spot: _Spot) -> Secrets:
        """What is chosen or rolled is seen by all, unless that happens in secret."""
        return {spot.scene.you: Secret(local.at, "choice", local.name)} if spot.in_secret else {}

    def _script(self, script: ir.Script, spot: _Spot) -> None:
        for statement in script:
            if isinstance(statement, ir.Repeat | ir.ForEach) and self._may_shuffle(statement):
                spot = self._forgetting(spot)
            spot = self._statement(statement, spot)
            if self._may_shuffle(statement):
                spot = self._forgetting(spot)

    def _may_shuffle(self, statement: ir.Statement) -> bool:
        inside = list(statements_in((statement,)))
        calls = self.shuffling_procedures and any(isinstance(each, ir.Do) for each in inside)
        return calls or any(isinstance(each, ir.Shuffle) for each in inside)

    def _forgetting(self, spot: _Spot) -> _Spot:
        """A shuffle wipes out what was seen of cards, but not who owns which piece."""
        facts = {name: seats for name, seats in spot.scene.facts.items() if name in self.not_cards}
        return spot._replace(scene=Scene(spot.scene.you, facts))

    def _statement(self, statement: ir.Statement, spot: _Spot) -> _Spot:
        reads, sight, scene = self.reads, self.sight, spot.scene
        match statement:
            case ir.Let(local=local, value=value):
                return self._bind(local, reads.of(value, scene), sight.of_value(value, scene), spot)
            case ir.Change(target=ir.Local() as local):
                self.unsteady.add(local.id)
                secrets = reads.of(statement.value, scene) | spot.branch
                # A name that outlives an `acting as` block is read by the next seat too.
                mine = self.owners.get(local.id, _YOU) == scene.you
                self._taint(local, secrets if mine or not secrets else {None: next(iter(secrets.values()))})
            case ir.Roll() | ir.Dial():
                for local in statement.locals:
                    spot = self._bind(local, self._drawn(local, spot), NOBODY, spot)
            case ir.If():
                inner = spot._replace(branch=spot.branch | reads.of(statement.condition, scene))
                self._script(statement.then, _knowing(inner, sight.given(statement.condition, True, scene)))
                self._script(statement.otherwise, _knowing(inner, sight.given(statement.condition, False, scene)))
            case ir.Repeat():
                self._script(statement.body, spot._replace(branch=spot.branch | reads.of(statement.times, scene)))
            case ir.ForEach(things=things):
                secrets = reads.of(things, scene)
                inner = self._bind(statement.each, secrets, sight.of_things(things, scene), spot)
                self._script(statement.body, inner._replace(branch=spot.branch | secrets))
            case ir.Acting():
                you = identity(statement.player, scene.you)
                self._script(
                    statement.body, _Spot(Scene(you, scene.facts), statement.secret or spot.in_secret, spot.branch)
                )
            case ir.Choose():
                self._choose(statement, spot)
            case ir.Do():
                self._call(statement, spot)
            case ir.Show(cards=ir.Listed(values=cards)):
                seats = sight.of_things(statement.to, scene) if statement.to else EVERYBODY
                return _knowing(
                    spot, {identity(card, scene.you): seats for card in cards if isinstance(card, ir.Local)}
                )
            case ir.Flip(card=ir.Local() as card, faceup=True):
                return _knowing(spot, {card.id: EVERYBODY})
            case ir.Move(thing=ir.Local() as card) if statement.to.type.sort == "pile":
                return _knowing(spot, {card.id: sight.of_value(statement.to, scene)})
            case (
                ir.Change() | ir.Leave() | ir.Move() | ir.Take() | ir.Give() | ir.Swap() | ir.Shuffle() | ir.Deal()
                | ir.Show() | ir.Flip() | ir.Order() | ir.Score() | ir.Finish() | ir.Say()
            ):  # fmt: skip
                pass
            case _:
                assert_never(statement)
        return spot

    def _choose(self, choice: ir.Choose, spot: _Spot) -> None:
        self.scenes[choice.id] = []
        for offer in choice.offers:
            inner = spot
            if spot.in_secret and len(choice.offers) > 1:
                inner = spot._replace(branch=spot.branch | {spot.scene.you: Secret(offer.at, "choice", offer.label)})
            for operand in offer.operands:
                # The list of options is shown to the chooser, so it is no secret, whatever went into it.
                secrets = self.reads.of(operand.things, inner.scene) if choice.at_random else {}
                seats = self.sight.of_things(operand.things, inner.scene)
                inner = self._bind(operand.local, secrets | self._drawn(operand.local, spot), seats, inner)
            self.scenes[choice.id].append(inner.scene)
            self._script(offer.body, inner)
        self._script(choice.otherwise or (), spot)

    def _call(self, call: ir.Do, spot: _Spot) -> None:
        you = spot.scene.you
        if spot.in_secret:
            self.hushed.add(call.procedure)
        for local, argument in zip(self.procedures[call.procedure].parameters, call.arguments, strict=True):
            secrets = self.reads.of(argument, spot.scene)
            self._taint(local, {_YOU if seat == you else None: secret for seat, secret in secrets.items()})
            seats = self.sight.of_value(argument, spot.scene)
            seats = EVERYBODY | {_YOU} if seats >= EVERYBODY else frozenset({_YOU}) if you in seats else NOBODY
            self.passed[local.id] = self.passed.get(local.id, seats) & seats


def _knowing(spot: _Spot, facts: Facts) -> _Spot:
    return spot._replace(scene=spot.scene.knowing(facts))
