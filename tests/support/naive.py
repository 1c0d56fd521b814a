"""A naive evaluator of the IR's values and descriptions, with lists and loops. It shares nothing with the core."""

import operator
from dataclasses import dataclass

from rulesrun.dsl import ir

OPERATORS = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.floordiv, "mod": operator.mod,
    "min": min, "max": max, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
    "is": operator.eq, "and": lambda a, b: a and b, "or": lambda a, b: a or b, "not": operator.not_,
    "if": lambda test, then, otherwise: then if test else otherwise,
}  # fmt: skip


@dataclass(frozen=True)
class Piece:
    """Interchangeable pieces in one place are equal."""

    kind: str
    name: int | None
    owner: int
    space: int | None


@dataclass(frozen=True)
class Card:
    kind: str
    serial: int
    face: ir.Face
    space: int | None
    pile: tuple[str, int] | None
    faceup: bool


class Naive:
    """Reads a position from a view that hides nothing. Seats count from 0, and a pile is its name and its owner."""

    def __init__(self, rules, view):
        self.rules, self.you, self.nobody, self.spaces = rules, view.turn - 1, rules.players, rules.board.spaces
        word = {text: index for index, text in enumerate(rules.words)}
        faces = {(kind.name, face.word): face for kind in rules.cards for face in kind.faces}
        self.players = [seat for seat in range(rules.players) if seat + 1 not in view.out]
        self.pieces = [
            Piece(each.kind, word.get(each.name), self.seat(each.owner), each.space)
            for each in view.pieces
            for _ in range(each.copies)
        ]
        self.cards = [
            Card(c.kind, n, faces[c.kind, word[c.face]], c.space, c.pile and (c.pile, self.seat(c.owner)), c.faceup)
            for n, c in enumerate(view.cards)
        ]
        self.piles = [
            (pile.name, seat)
            for pile in rules.piles
            for seat in (range(self.nobody) if pile.per_player else [self.nobody])
        ]
        self.counters = {(each.name, each.holder): each.value for each in view.counters}

    def seat(self, number):
        return self.nobody if number is None else number - 1

    def value(self, node, names):
        def value(each):
            return self.value(each, names)

        def things(each):
            return self.things(each, names)

        match node:
            case ir.Constant() if node.type.sort == "piece":
                kind = next(each for each in self.rules.pieces if each.name == node.type.of)
                return next(x for x in self.pieces if (x.kind, x.name) == (kind.name, kind.names[node.value]))
            case ir.Constant():
                return node.value
            case ir.Local():
                return names[node.id]
            case ir.You():
                return self.you
            case ir.Operation():
                return int(OPERATORS[node.operator](*map(value, node.operands)))
            case ir.Count():
                return self.counters[node.counter, node.holder and value(node.holder) + (node.holder.type == ir.PLAYER)]
            case ir.Attribute():
                return self.attribute(node.name, node.of.type.sort, value(node.of))
            case ir.PileOf():
                return node.pile, value(node.owner) if node.owner else self.nobody
            case ir.Quality():
                return self.quality(node.name, value(node.of), things(node.among) if node.among else self.cards)
            case ir.Marked():
                return value(node.word) in self.marks(node.thing.type.sort, value(node.thing))
            case ir.Lies():
                thing = value(node.thing)
                return (thing.pile if node.places.type.sort == "pile" else thing.space) in things(node.places)
            case ir.Among():
                return value(node.thing) in things(node.things)
            case ir.Summary(how="one"):
                (one,) = set(things(node.things))
                return one
            case ir.Summary():
                return len(things(node.things)) if node.how == "count" else bool(things(node.things))
            case ir.Total():
                amounts = [self.value(node.amount, names | {node.each.id: each}) for each in things(node.things)]
                return {"total": sum, "highest": max, "lowest": min}[node.how](amounts or [0])
            case ir.Distance():
                return self.distance(node, names)
            case ir.Line():
                return self.line(self.ways(node.heading, names), set(things(node.spaces)), value(node.through))
            case ir.Defined():
                definition = self.rules.definitions[node.definition]
                return self.value(definition.value, self.passing(definition, node, names))
        raise NotImplementedError(node.node)

    def things(self, node, names):
        match node:
            case ir.Every():
                everything = {"space": range(len(self.spaces)), "player": self.players, "pile": self.piles}
                own = [each for each in self.pieces + self.cards if each.kind == node.type.of]
                return list(everything.get(node.type.sort, own))
            case ir.Listed():
                values = [self.value(each, names) for each in node.values]
                return [each for each in values if (node.type, each) != (ir.PLAYER, self.nobody)]
            case ir.Numbers():
                return list(range(self.value(node.low, names), self.value(node.high, names) + 1))
            case ir.Piles():
                return [pile for pile in self.piles if pile[0] == node.pile]
            case ir.Where():
                found = self.things(node.things, names)
                return [each for each in found if self.value(node.condition, names | {node.each.id: each})]
            case ir.Best():
                found = self.things(node.things, names)
                amounts = [self.value(node.amount, names | {node.each.id: each}) for each in found]
                best = (max if node.most else min)(amounts, default=0)
                return [each for each, amount in zip(found, amounts, strict=True) if amount == best]
            case ir.AnyOf():
                found = dict.fromkeys(each for choice in node.choices for each in self.things(choice, names))
                return [each for each in self.pieces if each in found] if node.type.sort == "piece" else list(found)
            case ir.Places():
                return list({each.space for each in self.things(node.things, names)} - {None})
            case ir.Reach():
                return [each for each in self.reach(node, names) if node.type == ir.SPACE or each in self.players]
            case ir.Between():
                origins, goals = self.things(node.origin, names), self.things(node.goal, names)
                ways = self.ways(node.heading, names)
                return list({x for way in ways for a in origins for b in goals for x in self.between(way, a, b)})
            case ir.DefinedThings():
                definition = self.rules.definitions[node.definition]
                return self.things(definition.things, self.passing(definition, node, names))
        raise NotImplementedError(node.node)

    def passing(self, definition, use, names):
        return {definition.parameter.id: self.value(use.argument, names)} if use.argument else {}

    def marks(self, sort, thing):
        if sort == "space":
            return self.spaces[thing].marks
        if sort == "player":
            return self.rules.colours[thing : thing + 1]
        return (*thing.face.marks, thing.face.word) if sort == "card" else (thing.name,)

    def attribute(self, name, sort, thing):
        if name == "owner" and sort in ("piece", "pile"):
            return thing.owner if sort == "piece" else thing[1]
        if name == "owner" and sort == "card" and thing.pile and thing.pile[1] != self.nobody:
            return thing.pile[1]
        if name == "owner":
            seats = [seat for seat, colour in enumerate(self.rules.colours) if colour in self.marks(sort, thing)]
            return min(seats, default=self.nobody)
        if (name, sort) == ("number", "player"):
            return thing + 1
        if sort == "card" and name in ("number", "face"):
            return thing.face.word if name == "face" else thing.face.number or 0
        space = thing if sort == "space" else thing.space
        return space if name == "space" else 0 if space is None else getattr(self.spaces[space], name) or 0

    def quality(self, name, thing, among):
        match name:
            case "occupied":
                return any(each.space == thing for each in self.pieces)
            case "spare":
                return thing.space is None and not getattr(thing, "pile", None)
            case "empty":
                return not any(each.pile == thing for each in self.cards)
            case "faceup":
                return thing.faceup
        heap = [x for x in self.cards if (x.pile, x.space) == (thing.pile, None) and x in [thing, *among]]
        ordered = thing.pile is None or any(x.ordered for x in self.rules.piles if x.name == thing.pile[0])
        return thing.space is None and ordered and thing == heap[{"top": -1, "bottom": 0}[name]]

    def ways(self, heading, names):
        """Lists of links, each to be searched by itself."""
        seat, ways = self.value(heading.seat, names), []
        for direction in heading.directions:
            route = next(each for each in self.rules.routes if each.name == direction.route)
            ways += [turned(way) if direction.against else list(way) for way in route.ways[seat]]
        ways = ways if heading.directions else [list(axis) for axis in self.rules.board.axes]
        return [[link for way in ways for link in way]] if heading.freely else ways

    def reach(self, node, names):
        size, origin = len(self.spaces) + self.nobody, self.things(node.origin, names)
        least = self.value(node.exactly or node.least, names) if node.exactly or node.least else 1
        most = least if node.exactly else self.value(node.most, names) if node.most else max(least, 0) + size
        through = set(self.things(node.through, names) if node.through else range(size))
        wanted = set(self.things(node.first, names)) if node.first else None
        found = set()
        for way in self.ways(node.heading, names):
            way, low, high = (turned(way), -least, -least) if node.exactly and least < 0 else (way, least, most)
            for steps, ends in zip(range(high + 1), walks(way, origin, through - (wanted or set())), strict=False):
                found |= ends if steps >= low else set()
        return found if wanted is None else found & wanted

    def distance(self, node, names):
        size, goal = len(self.spaces), set(self.things(node.goal, names))
        links = [link for way in self.ways(node.heading, names) for link in way]
        links += [] if node.heading.directions else turned(links)
        through = set(self.things(node.through, names) if node.through else range(size))
        reached = zip(range(size), walks(links, self.things(node.origin, names), through), strict=False)
        return next((steps for steps, ends in reached if ends & goal), size)

    def between(self, way, origin, goal):
        elsewhere = set(range(len(self.spaces))) - {origin, goal}
        return self.onward(way, origin, elsewhere) & self.onward(turned(way), goal, elsewhere)

    def line(self, ways, spaces, middle):
        lines = [{middle} | self.onward(way, middle, spaces) | self.onward(turned(way), middle, spaces) for way in ways]
        return max(map(len, lines), default=1) if middle in spaces else 0

    def onward(self, way, start, allowed):
        """The allowed spaces that can be reached over allowed ones."""
        found, waiting = set(), [start]
        while waiting:
            here = waiting.pop()
            new = {end for tail, end in way if tail == here and end in allowed} - found
            found, waiting = found | new, [*waiting, *new]
        return found


def turned(way):
    return [(end, start) for start, end in way]


def walks(way, origin, through):
    """Where the walks of 0, 1, 2, … links end."""
    ends = going = set(origin)
    while ends:
        yield ends
        ends = {end for start, end in way if start in going}
        going = ends & through
