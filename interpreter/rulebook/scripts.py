"""Words a script as steps: names what it binds, folds what the options decide, and puts in the author's sentences."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, assert_never

from rulesrun.dsl import ir

from ..english import capitalise, without_underscores
from .effects import describe_effect, describe_pile_swap, describe_shift
from .explanations import Line, by_block, explanation_text, is_outdated, line_of, reachable_nodes
from .grammar import counted, join, ordinal, with_article
from .scope import Name, Scope, mentions
from .sets import describe_set_choice
from .steps import NO_CHOICE, Branch, Step, falls_through
from .values import is_unchanging, kind_borne
from .vocabulary import Vocabulary

_MOST_INLINED = 8  # A procedure with more statements than this, if called twice, is set out once under its own name.
_STATEMENTS = (ir.Change, ir.Move, ir.If, ir.Choose, ir.Roll, ir.Dial, ir.Do, ir.Deal, ir.Take, ir.Show, ir.Repeat)
_COMPOUND = (ir.If, ir.Repeat, ir.ForEach, ir.Acting, ir.Choose, ir.Do)
_CHARTED = (*_COMPOUND, ir.Operand, ir.Leave, ir.Finish, ir.Move, ir.Roll)
_ENDED = {"turn": "your turn ends", "setup": "setting up is done"}

Authored = Literal["all", "simple", "none"]


@dataclass(frozen=True)
class Ending:
    """A way for the game to end. `outcome` is a clause, or the author's sentences if there are no `conditions`."""

    conditions: tuple[str, ...] | None
    outcome: str


@dataclass(frozen=True)
class _Place:
    """Where in a script the writer is. `conditions` are what must hold to get here."""

    scope: Scope
    script: str
    conditions: tuple[str, ...] = ()
    test_line: Line | None = None  # The nearest `if`, which may have introduced a thing.
    is_acting: bool = False
    is_setup: bool = False
    is_covered: bool = False  # An `explain` line speaks for this, so only further ones are told.

    def given(self, condition: str) -> _Place:
        return replace(self, conditions=(*self.conditions, condition))


@dataclass
class ScriptWriter:
    """Writes one script at a time. `authored` says which `explain` lines to use: `simple` ones hide no branching."""

    vocabulary: Vocabulary
    authored: Authored = "all"
    inlines: bool = True
    endings: list[Ending] = field(default_factory=list)
    called: list[str] = field(default_factory=list)  # The procedures that were referred to by name.

    def __post_init__(self) -> None:
        rules = self.rules = self.vocabulary.rules
        self._blocks = by_block(rules) if self.authored != "none" else {}
        nodes = [node for top in (*rules.setup, *rules.turn, *rules.rules, *rules.procedures) for node in top.walk()]
        self._calls = Counter(node.procedure for node in nodes if isinstance(node, ir.Do))
        self._changing = [x.target for x in nodes if isinstance(x, ir.Change) and isinstance(x.target, ir.Local)]
        # An unspoken counter needs no mention, unless play depends on it.
        uses = Counter(x.counter for top in rules.definitions for x in top.walk() if isinstance(x, ir.Count))
        uses.update(x.counter for x in nodes if isinstance(x, ir.Count))
        uses.subtract(x.target.counter for x in nodes if isinstance(x, ir.Change) and isinstance(x.target, ir.Count))
        self._unread = {each.name for each in rules.counters if each.unspoken and not uses[each.name]}
        self._procedures = {each.name: each for each in rules.procedures}

    def write(self, name: str, script: ir.Script, scope: Scope) -> tuple[Step, ...]:
        return self._block(script, _Place(scope, name, is_setup=name == "setup"), None)

    def _block(
        self, script: ir.Script, place: _Place, within: ir.Node | None, otherwise: bool = False
    ) -> tuple[Step, ...]:
        lines = self._blocks.get((place.script, line_of(within.at) if within else None, otherwise), [])
        return tuple(self._sequence(script, place, lines, set()))

    def _sequence(
        self, script: ir.Script, place: _Place, waiting: list[ir.Explanation], covered: set[Line]
    ) -> Iterator[Step]:
        """`waiting` are the block's explanations that are still to come, and `covered` the lines spoken for."""
        for index, statement in enumerate(script):
            line, rest = line_of(statement.at), script[index + 1 :]
            due = [each for each in waiting if line in map(line_of, each.precedes)]
            if due:
                due = waiting[: waiting.index(due[-1]) + 1]
                waiting = waiting[len(due) :]
                yield from self._authored(due, script[index:], place, covered)
            here = replace(place, is_covered=place.is_covered or line in covered)
            if isinstance(statement, ir.Choose) and not statement.is_menu:
                # The rest of the block is the choice's body, and so are the rest of its explanations.
                yield from self._choice(statement, here, place.is_covered, waiting, covered)
                waiting = []
            elif _is_one_of_two_endings(statement, rest) and not (waiting or here.is_covered):
                yield from self._statement(statement.model_copy(update={"otherwise": rest}), script[:index], (), here)[
                    0
                ]
                return
            elif self._is_early_exit(statement, rest, here) and isinstance(statement, ir.If):
                unless = place.scope.condition(statement.condition, False)
                body = tuple(self._sequence(rest, place.given(unless), waiting, covered))
                yield Step("test", unless, (Branch("yes", body), Branch("no", ())))
                return
            else:
                is_bookkeeping = statement.told == "quietly" and isinstance(statement, ir.Change | ir.Let)
                steps, scope = self._statement(statement, script[:index], rest, here)
                yield from (replace(step, is_quiet=is_bookkeeping) for step in steps)
                place = replace(place, scope=scope)
                if not falls_through(tuple(steps)):
                    break
        yield from self._authored(waiting, (), place, covered)

    def _is_early_exit(self, statement: ir.Statement, rest: ir.Script, place: _Place) -> bool:
        """Whether it is `if …: end the rule` at the top of a script, which reads better as a test round the rest."""
        match statement:
            case ir.If(then=(ir.Leave(what="script"),), otherwise=()) if rest and not place.conditions:
                return not place.is_covered and place.scope.fixed(statement.condition) is None
        return False

    def _authored(
        self, group: list[ir.Explanation], script: ir.Script, place: _Place, covered: set[Line]
    ) -> Iterator[Step]:
        lines = {line_of(at) for each in group for at in each.speaks_for}
        statements = list(_own_parts(script, lines))
        if is_outdated(group, statements, self.rules):
            return
        nodes = list(reachable_nodes(self.rules, statements))
        has_structure = any(isinstance(node, _CHARTED) for node in nodes)
        if self.authored == "simple" and (has_structure or not statements):
            return
        covered.update(lines)
        texts = [text for each in group if (text := explanation_text(each, place.scope))]
        if texts and any(isinstance(node, ir.Finish) for node in nodes):
            self.endings.append(Ending(None, " ".join(texts)))
        yield from (Step("authored", text) for text in texts)

    def _statement(
        self, statement: ir.Statement, before: ir.Script, rest: ir.Script, place: _Place
    ) -> tuple[Sequence[Step], Scope]:
        """The steps for a statement, and the scope of those after it."""
        scope = place.scope
        if place.is_covered and not isinstance(
            statement, _COMPOUND
        ):  # Its words will not be shown, so need no defining.
            scope = replace(scope, words_used=set())
            place, words_used = replace(place, scope=scope), place.scope.words_used
        else:
            words_used = scope.words_used
        steps: Sequence[Step]
        match statement:
            case ir.Let():
                steps, scope = self._let(statement, rest, place)
            case ir.Roll(dice=dice) if dice:
                steps = [Step("chance", f"roll {scope.things(dice).every()}")]
            case ir.Roll():
                steps, scope = self._roll(statement, (*before, statement, *rest), scope)
            case ir.Dial():
                steps, scope = self._dial(statement, scope)
            case ir.If():
                return self._if(statement, place), scope
            case ir.ForEach(summary=tuple(words)):
                text = " ".join(each if isinstance(each, str) else scope.value(each) for each in words)
                steps = [Step("action", text.replace("(s)", "s"))] if text else []
            case ir.Repeat() | ir.ForEach() | ir.Acting():
                return self._loop(statement, place), scope
            case ir.Choose():
                return self._menu(statement, place), scope
            case ir.Do():
                return self._call(statement, place), scope
            case ir.Leave(what="loop"):
                steps = [Step("stop", "stop repeating")]
            case ir.Leave():
                steps = [Step("end", _ENDED.get("turn" if statement.what == "turn" else place.script, "stop there"))]
            case ir.Change(target=ir.Count(counter=counter)) if counter in self._unread:
                steps = []
            case ir.Change() if any(isinstance(x, ir.Roll) and x.at[:2] == statement.at[:2] for x in before):
                steps = []
            case ir.Say():
                steps = []
            case ir.Finish():
                steps = [Step("end", describe_effect(statement, scope))]
                self.endings += [] if place.is_covered else [Ending(place.conditions, steps[0].text)]
            case ir.Move():
                steps = [self._move(statement, place)]
            case ir.Shuffle():
                steps = [Step("chance", describe_effect(statement, scope))]
            case (
                ir.Change() | ir.Take() | ir.Give() | ir.Become() | ir.Swap() | ir.Deal() | ir.Show() | ir.Flip()
                | ir.Order() | ir.Score()
            ):  # fmt: skip
                steps = [Step("action", describe_effect(statement, scope))]
            case _:
                assert_never(statement)
        return () if place.is_covered else steps, replace(scope, words_used=words_used)

    def _move(self, move: ir.Move, place: _Place) -> Step:
        text = describe_effect(move, place.scope)
        if place.is_setup or not any(rule.piece and rule.piece.type == move.thing.type for rule in self.rules.rules):
            return Step("action", text)
        if move.landing:
            return Step("action", text, lands=move.thing.type)
        return Step("action", f"{text} (this does not count as landing there, so the space has no effect)")

    def _let(self, let: ir.Let, rest: ir.Script, place: _Place) -> tuple[list[Step], Scope]:
        scope, local = place.scope, let.local
        noun, value = self.vocabulary.noun(local.type), scope.settled(let.value)
        is_changing = any(each.id == local.id for each in self._changing)
        if not is_changing:
            if isinstance(value, ir.You) and not place.is_acting:
                return [], scope.named(local, Name("", "the player whose turn it is"))
            if is_unchanging(value, self._changing):
                return [], scope.substituting(local, value)
            if isinstance(value, ir.Summary) and value.how == "one":
                noun = borne[1] if (borne := kind_borne(value.things, scope)) else noun
                name = Name(noun, f"the {noun} found")
                is_introduced = line_of(let.at) == place.test_line
                return [] if is_introduced else [Step("action", f"find {scope.value(value)}")], scope.named(local, name)
            is_used_at_once = bool(rest) and not isinstance(
                rest[0], ir.Repeat | ir.ForEach | ir.If | ir.Choose | ir.Acting | ir.Do
            )
            if not mentions(rest, local) or (
                is_used_at_once and mentions(rest, local) == mentions(rest[:1], local) == 1
            ):
                return [], scope.substituting(local, value)
        # A number or a role is a term that the rulebook defines. Anything else goes by what it is.
        if local.type in (ir.NUMBER, ir.PLAYER) and _is_term(local):
            name = Name("", f"the {without_underscores(local.name)}")
        elif local.type == ir.TRUTH and _is_term(local):
            name = Name("", f"the answer to “{without_underscores(local.name)}?”")
        else:
            earlier = sum(each.apart.endswith(f"noted {noun}") for each in scope.names.values())
            name = Name("", " ".join(["the", *[ordinal(earlier + 1)] * bool(earlier), "noted", noun]))
        if local.type == ir.NUMBER and is_changing:
            text = f"keep count of {name.apart}, starting from {scope.value(value)}"
        elif local.type == ir.TRUTH and isinstance(value, ir.Constant):
            text = f"to begin with, {name.apart} is {scope.value(value)}"
        elif isinstance(value, ir.Operation):
            text = f"{name.apart} is {scope.value(value)}"
        else:
            text = f"make a note of {scope.value(value)}: this is {name.apart}"
        return [Step("action", text)], scope.named(local, name)

    def _roll(self, roll: ir.Roll, block: ir.Script, scope: Scope) -> tuple[list[Step], Scope]:
        spinner = next(each for each in self.rules.spinners if each.name == roll.spinner)
        verb, done = ("roll", "rolled") if spinner.shape == "die" else ("spin", "spun")
        # `roll … again` is resolved as a roll and then, on the same line, a change of the earlier names.
        changes = {line_of(each.at) for each in block if isinstance(each, ir.Change)}
        apparatus = self.vocabulary.apparatus(spinner.name, spinner.shape)
        if line_of(roll.at) in changes:
            return [Step("chance", f"{verb} the {apparatus} again, and go by the new result")], scope
        rolls = [each for each in block if isinstance(each, ir.Roll) and line_of(each.at) not in changes]
        position = next(index for index, each in enumerate(rolls, 1) if each is roll)
        in_block = {local.id for each in rolls for local in each.locals}
        outer = [name.apart for key, name in scope.names.items() if key not in in_block]
        for local, noun in zip(roll.locals, self._column_nouns(roll.locals, spinner.outcomes), strict=True):
            earlier = sum(name.endswith(f" {noun} {done}") for name in outer)
            which = f"{ordinal(earlier + position)} " if earlier or len(rolls) > 1 else ""
            scope = scope.named(local, Name("", f"the {which}{noun} {done}"))
        again = ""
        if len(rolls) > 1 and len({each.spinner for each in rolls}) == 1:
            first = next(index for index, each in enumerate(block) if each is rolls[0])
            is_one_throw = all(isinstance(each, ir.Roll) for each in block[first : first + len(rolls)])
            is_one_throw &= len({each.at.file for each in rolls}) == 1  # A base's sentence may speak for its own roll.
            if is_one_throw and position > 1:
                return [], scope
            again = f" {len(rolls)} times" if is_one_throw else " again" * (position > 1)
        return [Step("chance", f"{verb} the {apparatus}{again}")], scope

    def _dial(self, dial: ir.Dial, scope: Scope) -> tuple[list[Step], Scope]:
        index = scope.fixed(dial.wheel)
        wheels = self.rules.wheels if index is None else [self.rules.wheels[index]]
        pictures = [each for wheel in wheels for each in wheel.pictures if len(each.values) >= len(dial.locals)]
        step = Step("action", f"turn {scope.value(dial.wheel)} on to its next picture")
        for local, noun in zip(dial.locals, self._column_nouns(dial.locals, pictures), strict=True):
            scope = scope.named(local, Name("", f"the {noun} on the wheel"))
        return [step], scope

    def _column_nouns(self, locals: Sequence[ir.Local], outcomes: Sequence[ir.Outcome]) -> list[str]:
        nouns = [
            "number"
            if local.type == ir.NUMBER
            else self.vocabulary.noun_for_words((each.values[column] for each in outcomes), "picture")
            for column, local in enumerate(locals)
        ]
        return [
            f"{ordinal(nouns[: index + 1].count(noun))} {noun}" if nouns.count(noun) > 1 else noun
            for index, noun in enumerate(nouns)
        ]

    def _if(self, test: ir.If, place: _Place) -> Sequence[Step]:
        scope, known = place.scope, place.scope.fixed(test.condition)
        if known is not None:
            return self._block(test.then if known else test.otherwise, place, test, not known)
        if place.is_covered and not self._holds_explanations(test, place):
            return ()
        if _stops_short(test) and not place.is_covered:
            return self._move_as_far_as_possible(test, place)
        condition = scope.condition(test.condition)
        then = self._block(test.then, replace(place.given(condition), test_line=line_of(test.at)), test)
        opposite = scope.condition(test.condition, False) if test.otherwise else ""
        otherwise = self._block(test.otherwise, place.given(opposite), test, True)
        if not then:
            opposite = opposite or scope.condition(test.condition, False)
            return [Step("test", opposite, (Branch("yes", otherwise), Branch("no", ())))] if otherwise else []
        return [Step("test", condition, (Branch("yes", then), Branch("no", otherwise)))]

    def _move_as_far_as_possible(self, test: ir.If, place: _Place) -> Sequence[Step]:
        return _with_last_step_extended(
            self._block(test.then, replace(place, test_line=line_of(test.at)), test),
            ", or as far that way as it can go",
        )

    def _holds_explanations(self, node: ir.Node, place: _Place) -> bool:
        """Whether there are `explain` lines under a statement, or in the procedures that it calls."""
        nodes = [each for each in reachable_nodes(self.rules, [node]) if isinstance(each, ir.Node)]
        lines = {line_of(each.at) for each in nodes}
        scripts = {each.name for each in nodes if isinstance(each, ir.Procedure)}
        return any(
            script in scripts or (script == place.script and within in lines) for script, within, _ in self._blocks
        )

    def _loop(self, loop: ir.Repeat | ir.ForEach | ir.Acting, place: _Place) -> Sequence[Step]:
        if place.is_covered and not self._holds_explanations(loop, place):
            return ()
        scope, inner = place.scope, place
        kind: Literal["loop", "endless", "acting"] = "loop"
        body, owner = loop.body, loop
        match loop:
            case ir.Repeat(times=None):
                kind, text = "endless", "do this over and over"
            case ir.Repeat(times=times) if times:
                count = scope.fixed(times)
                if count is not None and count <= 1:
                    return self._block(body, place, loop) if count == 1 else ()
                text = (
                    f"do this {f'as many times as {scope.value(times)}' if count is None else counted(count, 'time')}"
                )
            case ir.Acting():
                kind, inner = "acting", replace(place, is_acting=True)
                text = f"{scope.value(loop.player)} {_acting(loop.secret)}"
            case ir.ForEach(body=(ir.Acting(player=ir.Local(id=each)) as acting,)) if each == loop.each.id:
                body, owner = acting.body, acting
                inner = replace(
                    place, is_acting=True, scope=scope.substituting(loop.each, ir.You(at=loop.at, type=ir.PLAYER))
                )
                text = f"one after another, {scope.things(loop.things).every('each')} {_acting(acting.secret)}"
            case ir.ForEach(is_shift=True):
                return [] if place.is_covered else [Step("action", describe_shift(loop, scope))]
            case ir.ForEach() if swap := describe_pile_swap(loop, scope):
                return [] if place.is_covered else [Step("action", swap)]
            case ir.ForEach():
                if (whole := self._for_all(loop, place)) is not None:
                    return whole
                things = scope.things(loop.things)
                inner = replace(place, scope=scope.named(loop.each, Name(things.noun, f"the current {things.noun}")))
                text = f"for {things.every('each')}"
                if loop.each.type == ir.NUMBER and _is_term(loop.each) and loop.each.name.casefold() != "number":
                    term = f"the {without_underscores(loop.each.name)}"
                    inner = replace(place, scope=scope.named(loop.each, Name("", term)))
                    text += f" (this is {term})"
        steps = self._block(body, inner, owner)
        if place.is_covered or not steps:
            return steps
        return [Step(kind, text, (Branch("", steps),))]

    def _for_all(self, loop: ir.ForEach, place: _Place) -> Sequence[Step] | None:
        """One sentence for a statement about `every` thing: `move every dwarf to the start space`."""
        if len(loop.body) != 1 or line_of(loop.body[0].at) != line_of(loop.at):
            return None
        things = place.scope.things(loop.things)
        every = things.every("each" if mentions(loop.body, loop.each) > 1 or things.owner else "every")
        if things.alternatives and isinstance(loop.body[0], ir.Move) and mentions([loop.body[0].to], loop.each):
            every = f"each of {every}"
        steps = self._block(
            loop.body, replace(place, scope=place.scope.named(loop.each, Name("", _SUBJECT))), None, True
        )
        if any(step.branches for step in steps):
            return None
        is_long = bool(things.tails or things.clauses or things.provisos)
        if is_long and any(step.text.partition(_SUBJECT)[2].startswith("'s") for step in steps):
            return None  # The `'s` would seem to belong to the description's last word.
        it, its = ("them", "their") if loop.each.type == ir.PLAYER else ("it", "its")
        return [
            replace(
                step, text=step.text.replace(_SUBJECT, every, 1).replace(f"{_SUBJECT}'s", its).replace(_SUBJECT, it)
            )
            for step in steps
        ]

    def _choice(
        self, choose: ir.Choose, place: _Place, is_block_covered: bool, waiting: list[ir.Explanation],
        covered: set[Line],
    ) -> Iterator[Step]:  # fmt: skip
        offer = choose.offers[0]
        wanted, scope = self._operands(offer, choose.at_random, place)
        body = tuple(
            self._sequence(offer.body, replace(place, scope=scope, is_covered=is_block_covered), waiting, covered)
        )
        moves = any(isinstance(each, ir.Move) and each.thing.type.sort == "piece" for each in offer.body)
        stuck = "you cannot move" if moves else "you have nothing to choose"
        label = choose.offers[1].label if len(choose.offers) > 1 else ""
        stuck = f"you choose “{label}”" if label else stuck
        instead = self._block(_instead(choose), place.given(stuck), choose, True)
        if place.is_covered or not wanted:
            yield from body
            if instead and wanted:
                yield Step("test", stuck, (Branch("yes", instead), Branch("no", ())))
            return
        text = f"pick at random {join(wanted)}" if choose.at_random else f"choose {', and then '.join(wanted)}"
        if label:
            yield Step(
                "menu",
                "choose one of these",
                (Branch(capitalise(text), body), Branch(f"“{capitalise(label)}”", instead)),
            )
            return
        branches = [Branch("", body), *([Branch(NO_CHOICE, instead)] if choose.otherwise is not None else [])]
        yield Step("pick" if choose.at_random else "decision", text, tuple(branches), note=self._note(choose, place))

    def _operands(self, offer: ir.Offer, at_random: bool, place: _Place) -> tuple[list[str], Scope]:
        """A phrase for each thing to be chosen, and the scope once they are."""
        scope, wanted = place.scope, []
        for operand in offer.operands:
            if operand.local.type.sort == "set":
                text, scope = describe_set_choice(operand, scope)
                wanted.append(text)
                continue
            # What a covered choice says is never shown, so its words need no defining.
            phrase = (replace(scope, words_used=set()) if place.is_covered else scope).things(operand.things)
            verb = "picked" if at_random else "chosen"
            noun = (
                phrase.noun
                if operand.local.type.sort in ("player", "word")
                else self.vocabulary.noun(operand.local.type)
            )
            name = Name(noun, f"the {noun} {verb}")
            is_further = name in scope.names.values() and not (phrase.proper or phrase.alternatives or phrase.owner)
            position = ordinal(list(scope.names.values()).count(name) + 1)
            wanted.append(
                with_article(f"{position} {phrase.words()}") if is_further and not phrase.definite else phrase.one()
            )
            term = without_underscores(operand.local.name)
            if name in scope.names.values() and _is_term(operand.local) and term not in (noun, phrase.noun):
                name = Name("", f"the {term}")  # The author's name for a second one.
                wanted[-1] += f" (this is the {term})"
            if wanted[-1] == "your opponent":  # With two players there is nothing to choose.
                name = Name("", wanted.pop())
            scope = scope.named(operand.local, name)
        return wanted, scope

    def _note(self, choose: ir.Choose, place: _Place) -> str:
        """What a reader would ask about a choice: which way at a fork, and what if there is nothing to choose."""
        operands = choose.offers[0].operands
        nodes = list(reachable_nodes(self.rules, operands))
        headings = (node.heading for node in nodes if isinstance(node, ir.Reach) and not node.heading.pointer)
        routes = {each.route for heading in headings for each in heading.directions}
        ways = [
            way for route in self.rules.routes if route.name in routes and not route.built_in for way in route.ways[0]
        ]
        notes = ["Where the way forks, take either branch."] if any(len(dict(way)) < len(way) for way in ways) else []
        may_fail = any(isinstance(node, ir.Reach | ir.Defined | ir.DefinedThings) for node in nodes)
        if choose.otherwise is None and may_fail and not choose.at_random:
            notes.append(f"If there is none, {_ENDED.get(place.script, 'nothing more happens')}.")
        return " ".join(notes)

    def _menu(self, choose: ir.Choose, place: _Place) -> Sequence[Step]:
        if place.is_covered and not self._holds_explanations(choose, place):
            return ()
        branches, scope, verb = [], place.scope, "If it is" if choose.at_random else "Choose"
        for offer in choose.offers:
            known = scope.fixed(offer.condition) if offer.condition else 1
            if known != 0:
                only = f" (only if {scope.condition(offer.condition)})" if known is None and offer.condition else ""
                wanted, inner = self._operands(offer, choose.at_random, place)
                things, label = ", and then ".join(wanted), offer.label
                chosen = f"“{label}”" if label else things
                steps = self._block(offer.body, replace(place, scope=inner).given(f"you choose {chosen}"), offer)
                head = f"“{capitalise(label)}”{things and ', choosing '}{things}" if label else f"{verb} {things}"
                branches += [Branch(f"{head}{only}", steps)] if steps or not place.is_covered else []
        if instead := self._block(choose.otherwise or (), place.given("you have nothing to choose"), choose, True):
            branches.append(Branch(NO_CHOICE, instead))
        text = (
            "pick one of these at random, with every thing equally likely"
            if choose.at_random
            else "choose one of these"
        )
        return [Step("menu", text, tuple(branches))] if branches else []

    def _call(self, call: ir.Do, place: _Place) -> Sequence[Step]:
        procedure, scope = self._procedures[call.procedure], place.scope
        if place.is_covered and not self._holds_explanations(call, place):
            return ()
        nodes = list(reachable_nodes(self.rules, procedure.body))
        is_long = (
            sum(isinstance(node, _STATEMENTS) for node in nodes) > _MOST_INLINED and self._calls[call.procedure] > 1
        )
        leaves = any(isinstance(node, ir.Leave) and node.what == "script" for node in procedure.walk())
        if self.inlines and not (is_long or leaves):
            for parameter, argument in zip(procedure.parameters, call.arguments, strict=True):
                scope = scope.substituting(parameter, argument)
            return self._block(procedure.body, replace(place, scope=scope, script=procedure.name), None)
        self.called.append(call.procedure)
        given = f", using {join(map(scope.value, call.arguments))}" if call.arguments else ""
        return [Step("call", f"follow the steps under “{procedure_title(procedure)}”{given}")]


_SUBJECT = (
    "\0"  # Stands for the things of an `every` statement until its first mention is known. No rule file holds it.
)


def _is_term(local: ir.Local) -> bool:
    """Whether the author's name for something is a word that a reader can use."""
    return re.fullmatch(r"[^\W\d]{3,}", local.name) is not None


def _is_one_of_two_endings(statement: ir.Statement, rest: ir.Script) -> bool:
    """Whether it is `if …: you win` before another ending, which then holds only `otherwise`."""
    match statement, rest:
        case ir.If(then=(ir.Finish(),), otherwise=()), (ir.Finish(),):
            return True
    return False


def _stops_short(test: ir.If) -> bool:
    """Whether it is what `move … forward 3` is rewritten to: the whole way if there is room, or else to the end."""
    match test:
        case ir.If(then=(ir.Move() | ir.Choose(),), otherwise=(ir.If() as short,)):
            walks = [node for node in short.condition.walk() if isinstance(node, ir.Reach)]
            return line_of(short.at) == line_of(test.at) and any(walk.most for walk in walks)
    return False


def _with_last_step_extended(steps: tuple[Step, ...], words: str) -> tuple[Step, ...]:
    *first, last = steps
    if last.branches and last.branches[0].steps:
        inner = last.branches[0]._replace(steps=_with_last_step_extended(last.branches[0].steps, words))
        return *first, replace(last, branches=(inner, *last.branches[1:]))
    main, bracket, aside = last.text.partition(" (this does not count")
    return *first, replace(last, text=f"{main}{words}{bracket}{aside}")


def _instead(choose: ir.Choose) -> ir.Script:
    """What is done in place of the rest of the block: with nothing to choose, or after `or "pass"`."""
    return choose.offers[1].body if len(choose.offers) > 1 else choose.otherwise or ()


def procedure_title(procedure: ir.Procedure) -> str:
    return capitalise(without_underscores(procedure.name))


def _acting(secret: bool) -> str:
    return f"does the following{' in secret' * secret} (“you” here means that player)"


def _own_parts(script: ir.Script, lines: set[Line]) -> Iterator[ir.Model]:
    """What stands on some lines of a block, or under them. The lines after a choice are its body in the IR."""
    for statement in script:
        if isinstance(statement, ir.Choose) and not statement.is_menu:
            if line_of(statement.at) in lines:
                yield from (*statement.offers[0].operands, *_instead(statement))
            yield from _own_parts(statement.offers[0].body, lines)
        elif line_of(statement.at) in lines:
            yield statement
