"""Finds a `you` that is not the player that it seems to be: in setup, in a loop over players, and in a landing rule."""

import re
from collections.abc import Iterator

from .. import ir
from ..diagnostics import Fix
from ..syntax.tree import Syntax
from .expressions import local_ids, parts_of, split
from .findings import Finding
from .reachability import Reachability
from .source_text import SourceText, line_reference
from .traversal import scripts_of, statements_in

_NEIGHBOUR = re.compile(r"\bthe (?:next|previous) player\b(?! (?:from|after|before|going|clockwise))", re.IGNORECASE)


def find_you_in_setup(rules: ir.Rules, source: SourceText) -> Iterator[Finding]:
    if rules.player_counts == (1,):
        return
    for setup in (each for each in source.scripts if each.kind == "setup"):
        for line in setup.child("body").children("statements"):
            word = next(_second_person(line), None) if line.kind != "for_each" else None
            # `set dealer to you` can only mean one seat.
            if word is None or (line.kind == "set" and source.text(line.child("value").at).lower() == "you"):
                continue
            fixes = []
            if word.kind == "your":
                is_target = line.kind in ("set", "add", "subtract") and line.child("target").at[:3] == word.at[:3]
                is_moved = line.kind == "move" and line.child("thing").at[:3] == word.at[:3]
                everyone = (is_target or is_moved) and len(list(_second_person(line))) == 1
                for owner in ["every player's"] * everyone + ["player.1's"]:
                    edits = [source.edit(each.at, r"your\b", owner) for each in _second_person(line)]
                    fixes += [Fix(f"write `{owner}`", tuple(filter(None, edits)))] * all(edits)
            hint = "setup runs once; write `every player` or `for each player:` for all, or `player.1` for that seat"
            yield Finding(word.at, "in setup, `you` is the first seat only", hint, fixes=tuple(fixes))


def _second_person(node: Syntax) -> Iterator[Syntax]:
    """Each `you`, `your` and `yours`, except where it only says whom to start from or to act as."""
    if node.kind in ("you", "your", "yours"):
        yield node
    elif node.kind not in ("acting", "plays_next", "for_each") and not (
        node.kind == "reach" and _is_you(node.child("source"))
    ):
        for part in filter(None, node.parts):
            yield from _second_person(part)


def _is_you(node: Syntax) -> bool:
    return any(each.kind == "you" for each in node.walk())


def find_you_in_loops(rules: ir.Rules, statements: list[ir.Statement], source: SourceText) -> Iterator[Finding]:
    """`for each player:` over a block that speaks only of `you`."""
    for loop in statements:
        if not isinstance(loop, ir.ForEach) or loop.each.type != ir.PLAYER or isinstance(loop.things, ir.Where):
            continue
        parts = [part for each in statements_in(loop.body) for part in parts_of(each)]
        said = [x for x in parts if isinstance(x, ir.You) and source.text(x.at).lower().startswith("you")]
        if said and loop.each.id not in local_ids(parts) and rules.player_counts != (1,):
            name = f"the {loop.each.name}" if loop.each.name == "player" else loop.each.name
            edits = [source.edit(x.at, r"your\b", f"{name}'s") for x in {each.at[:3]: each for each in said}.values()]
            decides = any(isinstance(each, ir.Choose) for each in statements_in(loop.body))
            fixes = (Fix(f"write `{name}'s`", tuple(filter(None, edits))),) if all(edits) and not decides else ()
            hint = f"write `{name}` or `{name}'s`, or put the block under `acting as {name}:`"
            yield Finding(said[0].at, "`you` is the same player in every round of this loop", hint, fixes=fixes)


def find_neighbour_in_loops(statements: list[ir.Statement], source: SourceText) -> Iterator[Finding]:
    """`the next player` under `for each player:`, which counts from the acting player and not from the loop's."""
    for loop in statements:
        if not isinstance(loop, ir.ForEach) or loop.each.type != ir.PLAYER or not source.is_own(loop.at):
            continue
        lines = list(statements_in(loop.body))
        acted = {id(x) for each in lines if isinstance(each, ir.Acting) for x in statements_in(each.body)}
        for line in (each for each in lines if id(each) not in acted and not isinstance(each, ir.If)):
            if said := _NEIGHBOUR.search(source.line(line.at).partition("#")[0]):
                name = f"the {loop.each.name}" if loop.each.name == "player" else loop.each.name
                hint = f"it counts from whose turn it is; to count from each, put the block under `acting as {name}:`"
                yield Finding(line.at, f"`{said[0]}` is the same player in every round of this loop", hint)
                break


def find_you_for_owner(rules: ir.Rules, reachability: Reachability, source: SourceText) -> Iterator[Finding]:
    """A move of another player's piece that sets off a rule which rewards or punishes `you`, the mover."""
    in_play = [each for script in scripts_of(rules)[1:] for each in statements_in(script)]
    lets = [each for each in in_play if isinstance(each, ir.Let)] + [let for rule in rules.rules for let in rule.found]
    meanings: dict[int, ir.Value | ir.Things] = {let.local.id: let.value for let in lets}
    meanings |= {each.each.id: each.things for each in in_play if isinstance(each, ir.ForEach)}
    choices = (each for each in in_play if isinstance(each, ir.Choose))
    meanings |= {x.local.id: x.things for choice in choices for offer in choice.offers for x in offer.operands}
    acted = {id(x) for each in in_play if isinstance(each, ir.Acting) for x in statements_in(each.body)}
    moves = [
        x
        for x in in_play
        if isinstance(x, ir.Move) and x.landing and id(x) not in acted and _is_anothers(x.thing, meanings)
    ]
    analysis = reachability.analysis
    personal = [(rule, line) for rule in rules.rules if moves and (line := _effect_on_you(rule))]
    for move in moves[:20]:
        for rule, line in personal:
            assert rule.piece
            assert rule.space
            if (
                rule.piece.type != move.thing.type
                or not analysis.of_value(move.to) & analysis.satisfying(rule.condition, rule.space).may
            ):
                continue
            owner = f"the {rule.piece.name}'s owner"
            if source.is_later_file(line.at, move.at):
                hint = f"{line_reference(move.at, line.at)} moves other players' pieces too; write `{owner}`"
                yield Finding(line.at, "`you` is whoever made the move, which may not be the owner", hint)
            else:
                message = f"if this sets off `{rule.name}`, `you` there is the mover and not the piece's owner"
                hint = "put the move under `acting as` its owner, or add `without landing`"
                yield Finding(move.at, message, hint, fixes=_move_for_owner(move, source))
                break


def _move_for_owner(move: ir.Move, source: SourceText) -> tuple[Fix, ...]:
    edit = source.edit(move.at, r"move\s[^#]*[^#\s]", r"\g<0>")
    if edit is None or move.at.line != move.at.end_line:
        return ()
    quietly = Fix("add `without landing`", (edit._replace(text=f"{edit.text} without landing"),))
    if not isinstance(move.thing, ir.Local) or re.search(r"\b(every|you|your|yours|opponents?)\b", edit.text):
        return (quietly,)
    header, indent = f"acting as {source.text(move.thing.at)}'s owner:", source.line(move.at)[: move.at.column - 1]
    return Fix(f"put it under `{header}`", (edit._replace(text=f"{header}\n{indent}    {edit.text}"),)), quietly


def _effect_on_you(rule: ir.Rule) -> ir.Statement | None:
    """The line of a landing rule that affects `you`, if the rule never asks whose piece it is."""
    tests = [part for test in (rule.condition, rule.guard) if test for part in test.walk()]
    parts = tests + [part for each in statements_in(rule.body) for part in parts_of(each)]
    if not rule.piece or any(isinstance(x, ir.Attribute) and x.name == "owner" for x in parts):
        return None
    for line in statements_in(rule.body):
        match line:
            case (
                ir.Finish(winners=ir.Listed(values=(ir.You(),))) | ir.Order(player=ir.You()) | ir.Score(player=ir.You())
                | ir.Change(target=ir.Count(holder=ir.You()))
            ):  # fmt: skip
                return line
    return None


def _is_anothers(node: ir.Value | ir.Things, meanings: dict[int, ir.Value | ir.Things]) -> bool:
    """Whether a player is certainly not you, or a piece certainly belongs to such a player."""
    match node:
        case ir.Local() if node.id in meanings:
            return _is_anothers(meanings[node.id], meanings)
        case ir.Summary(how="one") | ir.Best():
            return _is_anothers(node.things, meanings)
        case ir.Listed(values=(one,)):
            return _is_anothers(one, meanings)
        case ir.Where():
            for test in split(node.condition):
                match test:
                    case ir.Operation(operator="not", operands=(ir.Operation(operator="is", operands=(_, ir.You())),)):
                        return True
                    case ir.Among(thing=ir.Attribute(name="owner"), things=owners) if _is_anothers(owners, meanings):
                        return True
                    case ir.Operation(operator="is", operands=(ir.Attribute(name="owner"), owner)) if _is_anothers(
                        owner, meanings
                    ):
                        return True
            return _is_anothers(node.things, meanings)
    return False
