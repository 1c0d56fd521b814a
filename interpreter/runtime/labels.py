"""What to call the things of a game, and its actions."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from rulesrun.dsl import ir

from ..core.layout import CardCode, PieceIdentity, StateLayout
from ..core.program import ActionRange, Program
from ..english import capitalise, join_with_and, pluralise, quantify, without_underscores
from ..link_names import name_links
from ..table_values import space_names
from .coordinates import lettered_spaces
from .set_actions import Offered, chosen_things


class Labels:
    """English names for one game's players, spaces, pieces, cards and actions. Seats count from 0, as in the core."""

    def __init__(self, layout: StateLayout, program: Program) -> None:
        self.layout, self.program, self.rules = layout, program, layout.rules
        self._spots = {kind: layout.card_addresses(kind) for kind in layout.cards}
        self.player_names: Sequence[str] = ()  # Set by a table whose players have given their names.

    @property
    def seat_names(self) -> list[str]:
        """What results call the seats: their colours as the file spells them, or else their numbers."""
        rules = self.rules
        return [rules.words[word] for word in rules.colours] or [f"player {seat + 1}" for seat in range(rules.players)]

    def player(self, seat: int) -> str:
        return (self.player_names[seat] if seat < len(self.player_names) else "") or self.unnamed_player(seat)

    def unnamed_player(self, seat: int) -> str:
        rules = self.rules
        if seat >= rules.players:
            return "nobody"
        return capitalise(self.word(rules.colours[seat])) if rules.colours else f"Player {seat + 1}"

    def possessive(self, seat: int) -> str:
        name = self.player(seat)
        return f"{name}'" if name.endswith("s") else f"{name}'s"

    def word(self, index: int) -> str:
        return without_underscores(self.rules.words[index]) if index < len(self.rules.words) else "nothing"

    def space(self, index: int) -> str:
        return self._spaces[index] if index < self.layout.spare else "off the board"

    def marked_space(self, index: int) -> str:
        """A space, with the marks that set it apart."""
        if index >= self.layout.spare:
            return self.space(index)
        space = self.rules.board.spaces[index]
        if space.word is not None:
            return self.space(index)
        marks = [self.word(mark) for mark in space.marks if mark not in self._common_marks]
        marks = [] if set(marks) <= set(self.space(index).split()) else marks
        if space.number is not None and not space.name.endswith(f".{space.number}"):
            marks.append(str(space.number))
        return f"{self.space(index)} ({' '.join(marks)})" if marks else self.space(index)

    def place(self, place: int, speaker: int | None = None) -> str:
        """Where a card is."""
        at = self.layout.pile_at(place)
        if at is None:
            return self.space(place) if place < self.layout.spare else "the box"
        own = at.owner is not None and at.owner == speaker
        return f"their {without_underscores(at.pile.name)}" if own else self.pile(place - self.layout.stride)

    def pile(self, index: int) -> str:
        pile, owner = self.layout.piles[index]
        if pile.number and owner is None:
            return without_underscores(pile.name)
        return (
            f"the {without_underscores(pile.name)}"
            if owner is None
            else f"{self.possessive(owner)} {without_underscores(pile.name)}"
        )

    def piece_noun(self, kind: str, identity: PieceIdentity) -> str:
        """A piece with no article and no owner: `pawn`, `king`, `car 2`."""
        name = without_underscores(kind) if identity.name is None else self.word(identity.name)
        return name if identity.copy is None else f"{name} {identity.copy + 1}"

    def piece(self, kind: str, identity: PieceIdentity, speaker: int | None = None) -> str:
        """A piece, as its owner's unless that is the speaker."""
        noun, store = self.piece_noun(kind, identity), self.layout.pieces[kind]
        if identity.owner is not None and identity.owner != speaker:
            return f"{self.possessive(identity.owner)} {noun}"
        if store.counts:
            return quantify(1, noun)
        if identity.owner is not None:
            return f"their {noun}"
        return noun if identity.copy is not None or noun[:1].isupper() else f"the {noun}"

    def face(self, kind: str, face: int | None) -> str:
        """A card with no article: `trap tile`, or just `tile` if its face is hidden."""
        if face is None:
            return without_underscores(kind)
        shown = self.layout.cards[kind].kind.faces[face]
        return f"{'' if shown.marks else 'number '}{self.word(shown.word)} {without_underscores(kind)}"

    def cards(self, kind: str, faces: Iterable[int | None]) -> str:
        """Some cards, with those that look alike counted together."""
        tally = Counter(faces)
        copies = [face.copies for face in self.layout.cards[kind].kind.faces]
        if len(tally) > 2 and None not in tally and max(tally.values()) == 1:
            names = [self.word(self.layout.cards[kind].kind.faces[face or 0].word) for face in tally]
            return f"the {join_with_and(names)} {pluralise(without_underscores(kind))}"
        return join_with_and(
            f"the {self.face(kind, face)}" if face is not None and copies[face] == count == 1
            else quantify(count, self.face(kind, face))
            for face, count in tally.items()
        )  # fmt: skip

    def value(self, type: ir.Type, value: int) -> str:
        """A value as scripts hold it. For a card, that is its code."""
        match type.sort:
            case "number":
                return str(value)
            case "truth":
                return "yes" if value else "no"
            case "word":
                return self.word(value)
            case "player":
                return self.player(value)
            case "space":
                return self.space(value)
            case "link":
                return f"the {self._links[value]}"
            case "pile":
                return self.pile(value)
            case "placing":
                lying, anchor = self.layout.placings.orientation_of(value), value % self.layout.placings.radix
                how = f" ({way})" if (way := self.orientation(lying)) else ""
                return f"{self.word(lying.word)}{how} at {self.space(anchor)}"
            case "wheel":
                return without_underscores(self.rules.wheels[value].name)
            case "die":
                dice = next(each for each in self.rules.spinners if each.name == type.of)
                side = dice.outcomes[value - 1].values  # One that is set aside goes by the name of its handful.
                return self.outcome(dice.columns, side) if value else without_underscores(dice.name)
            case "card":
                return self.cards(type.of, [self.layout.decode_card(type.of, value).face])
        store = self.layout.pieces[type.of]
        if store.places:
            return self.piece(type.of, store.identities[value])
        identity, place = self.layout.decode_piece(type.of, value)
        noun = self.piece_noun(type.of, identity)
        whose = "" if identity.owner is None else f"{self.possessive(identity.owner)} "
        return f"{whose}{noun} on {self.space(place)}" if place < self.layout.spare else f"{whose}spare {noun}"

    def orientation(self, lying: ir.Orientation) -> str:
        """`flipped and turned 90°`; empty for a shape as its picture shows it."""
        return " and ".join(["flipped"] * lying.is_flipped + [f"turned {90 * lying.turns}°"] * bool(lying.turns))

    def held(self, type: ir.Type, value: int) -> str:
        """A value as a counter holds it."""
        return "nowhere" if type == ir.SPACE and value >= self.layout.spare else self.value(type, value)

    def outcome(self, columns: Sequence[ir.Type], values: Sequence[int]) -> str:
        return " ".join(self.value(type, value) for type, value in zip(columns, values, strict=True))

    def decode_action(self, action: int, chance: bool) -> tuple[ActionRange, list[int]]:
        """The range of action numbers that one belongs to, and its operands. A card is an index into its spots."""
        runs = self.program.outcomes if chance else self.program.decisions
        index = bisect_right(runs, action, key=lambda run: run.first) - 1
        if index < 0 or action >= runs[index].first + runs[index].count:
            raise ValueError(f"{action} is not the number of an action in this game")
        code, operands = action - runs[index].first, []
        for _, size, base in reversed(runs[index].operands):
            code, digit = divmod(code, size)
            operands.append(digit + base)
        return runs[index], operands[::-1]

    def card_spot(self, kind: str, index: int) -> CardCode:
        return self._spots[kind][index]

    def member(self, type: ir.Type, code: int) -> str:
        """One thing of a set, by its operand code."""
        return self._card_operand(type.of, code) if type.sort == "card" else self.value(type, code)

    def _set(self, run: ActionRange, action: int, offered: Offered) -> str:
        type, codes = run.operands[0][0].member, chosen_things(run, action, offered)
        noun = pluralise(without_underscores(type.of or type.sort))
        if codes is None and run.subsets:
            return f"{noun} {', '.join(str(slot + 1) for slot in run.subsets.decode(action - run.first))} on offer"
        if codes and type.sort == "card":
            spots, faces = [self.card_spot(type.of, each) for each in codes], self.layout.cards[type.of].kind.faces
            place, *others = {each.place for each in spots}
            if not others and self.layout.is_unordered(place):
                names = ("unseen" if each.face is None else self.word(faces[each.face].word) for each in spots)
                return f"{', '.join(names)} in {self.place(place)}"
        return ", ".join(self.member(type, each) for each in codes or ()) or f"no {noun}"

    def action(self, action: int, chance: bool, offered: Offered = ()) -> str:
        """`offered` is the position's, which an action that takes a set depends on."""
        run, operands = self.decode_action(action, chance)
        if run.subsets:
            return self._set(run, action, offered)
        if run.kind == "roll":
            spinner = next(each for each in self.rules.spinners if each.name == run.name)
            return self.outcome(spinner.columns, spinner.outcomes[operands[0]].values)
        if run.kind == "shuffle":
            return self.face(run.name, operands[0])
        text = ""
        for (type, _, _), value in zip(run.operands, operands, strict=True):
            name = self._card_operand(type.of, value) if type.sort == "card" else self.value(type, value)
            moving = type.sort == "space" and run.operands[0][0].sort in ("piece", "card")
            name = name.removeprefix("the ") if type == ir.LINK else name
            text = f"{text}{' to ' if moving else ', '}{name}" if text else name
        return f"{run.name} {text}" if run.name and text else run.name or text

    def _card_operand(self, kind: str, index: int) -> str:
        place, height, face = self.card_spot(kind, index)
        if place < self.layout.spare:
            return f"{without_underscores(kind)} on {self.space(place)}"
        if self.layout.is_unordered(place):
            return f"{'unseen ' if face is None else ''}{self.face(kind, face)} in {self.place(place)}"
        return f"{without_underscores(kind)} {height + 1} from the bottom of {self.place(place)}"

    @cached_property
    def _links(self) -> list[str]:
        return name_links(self.rules, self.space, self.word)

    @cached_property
    def _spaces(self) -> list[str]:
        board, names = (
            self.rules.board,
            [without_underscores(space.name.replace(".", " ")) for space in self.rules.board.spaces],
        )
        grids = [area for area in board.areas if area.columns]
        for area in board.areas:
            if len(area.cells) == 1 and area.cells[0] is not None:
                names[area.cells[0]] = without_underscores(area.name)
        for area in grids:
            prefix = f"{without_underscores(area.name)} " if len(grids) > 1 else ""
            for cell in area.cells:
                if cell is not None:
                    names[cell] = f"{prefix}row {board.spaces[cell].row} column {board.spaces[cell].column}"
            for cell, (letter, number) in lettered_spaces(self.rules, area).items():
                names[cell] = f"{prefix}{letter}{number}"
        named = space_names(self.rules)
        return [named.get(index, name) for index, name in enumerate(names)]

    @cached_property
    def _common_marks(self) -> set[int]:
        spaces = self.rules.board.spaces
        tally = Counter(mark for space in spaces for mark in space.marks)
        sides = [word for word in self.rules.sides.words if word is not None] if self.rules.sides else []
        return {mark for mark, count in tally.items() if count * 2 > len(spaces) > 2}.union(sides)
