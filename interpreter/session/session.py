"""A session, which is a game in progress at a table: who sits where, whom it waits for, and taking moves back."""

from __future__ import annotations

import secrets
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from rulesrun.dsl.diagnostics import whole_file_span

from ..bots.seating import Player, seat_bots
from ..english import capitalise, format_count, join_with_and
from ..runtime.events import Rolled, TurnStarted, decode_log
from ..runtime.game import Game
from ..runtime.random_streams import RandomStreams, source_key
from ..runtime.state import State
from .names import tidy_names
from .secrecy import could_learn, public_stops
from .state_history import StateHistory

HUMAN = "human"


class RequestRefused(Exception):
    """What a person asked for cannot be done now, and nothing has changed. The message is for that person."""


class Undo(NamedTuple):
    """A seat went back to a turn; `peeked` if it had seen a chance outcome or a secret since."""

    seat: int
    turn: int
    peeked: bool

    def describe(self, game: Game) -> str:
        after = ", after seeing what came of it" * self.peeked
        when = f"turn {self.turn}" if self.turn else "setup"
        return f"{game.labels.player(self.seat - 1)} took back a move in {when}{after}."


class UndoReach(NamedTuple):
    """How far an undo would go: back to `turn`, as `text` says. The people in `others` must agree to it.

    It `is_far` if it takes back more than a round of bots' moves, and then whoever asks for it is warned first.
    """

    turn: int
    text: str
    others: tuple[int, ...]
    is_far: bool


def fresh_seed() -> int:
    """Too large to be found by trying seeds against the dice, yet exact in any reader of JSON."""
    return secrets.randbits(53)


class Session:
    """`seats` has `human` or a bot's name for each seat, or one for all. `states` runs from the start to now."""

    def __init__(self, game: Game, seats: Sequence[str], seed: int, number: int = 1) -> None:
        if len(seats) not in (1, game.players):
            message = f"{len(seats)} seats were named for {game.players} players"
            raise game.error(whole_file_span(game.source.file), message, "name one for all seats, or change --players")
        self.game, self.seed, self.game_number = game, seed, number
        self.seats = [HUMAN if name.casefold() == HUMAN else name for name in seats] * (game.players // len(seats))
        self.humans = [seat for seat, name in enumerate(self.seats, 1) if name == HUMAN]
        self.states = StateHistory(game.start(), RandomStreams(seed, number))
        self.undos: list[Undo] = []
        self._undos_told = dict.fromkeys(self.humans, 0)
        self.names = [""] * game.players  # Empty where a seat goes by its colour or number.
        self._bots: list[Player] = []
        self._public_stops = public_stops(game)

    def restart_with(self, game: Game) -> Session:
        """The same seats at a new game, with a new seed."""
        session = Session(game, self.seats, fresh_seed())
        with suppress(RequestRefused):  # New rules may give a seat the colour that somebody has taken for a name.
            session.rename(dict(enumerate(self.names, 1)))
        return session

    def rename(self, names: Mapping[int, str]) -> None:
        """Give some seats names, by which the game's labels then call them. An empty name takes one away."""
        labels, seats = self.game.labels, range(self.game.players)
        try:
            wanted = [names.get(seat + 1, self.names[seat]) for seat in seats]
            self.names = labels.player_names = tidy_names(wanted, [labels.unnamed_player(seat) for seat in seats])
        except ValueError as fault:
            raise RequestRefused(f"{capitalise(str(fault))}.") from None

    def seat_bots(self) -> list[Player]:
        """Raises RulesError for a bot that cannot play. A game that is only replayed needs none."""
        if not self._bots:
            self._bots = seat_bots(self.game, ["random" if each == HUMAN else each for each in self.seats], [HUMAN])
        return self._bots

    @cached_property
    def _hint_bots(self) -> list[Player]:
        return seat_bots(self.game, ["search"])

    @property
    def state(self) -> State:
        return self.states[-1]

    @property
    def waiting(self) -> int | None:
        """The person who has to choose or roll now. With none, `step` goes on unless the game is over."""
        return self.person_asked(self.state)

    def person_asked(self, state: State) -> int | None:
        """The person whom a state waits for."""
        if state.is_chance:
            return self._roller(state)
        if state.seat not in self.humans:
            return None
        # A forced move is made unasked, unless another person could learn something secret from seeing it skipped.
        is_forced = len(state.machine_state.legal_actions) == 1 and (
            len(self.humans) == 1 or state.machine_state.cells[0] in self._public_stops
        )
        return None if is_forced else state.seat

    def _roller(self, state: State) -> int | None:
        """People roll for themselves where that opens their turn. Later rolls follow from what they did."""
        game, seat = self.game, state.cells(self.game.layout.seat)[0] + 1
        if not state.turns or seat not in self.humans or game.machine.seat(state.machine_state) + 1 != seat:
            return None
        if game.labels.decode_action(state.machine_state.legal_actions[0].action, chance=True)[0].kind != "roll":
            return None
        step = state.last_transition
        while step.previous:
            events = list(decode_log(game.program, step.log))
            if any(isinstance(event, TurnStarted) for event in events):
                break
            if step.seat == seat or any(isinstance(event, Rolled) for event in events):
                return None
            step = step.previous
        return seat

    def automatic_action(self) -> int:
        """The action that chance, a bot or the lack of a choice gives now. It may take a while, and changes nothing."""
        state = self.state
        if state.seat is None:
            return state.sample_action(self.states.streams.copy())
        if len(state.machine_state.legal_actions) == 1:
            return state.machine_state.legal_actions[0].action
        return self.seat_bots()[state.seat - 1](state, self._bot_streams("bot"))

    def step(self) -> None:
        self.take(self.automatic_action())

    def take(self, action: int) -> None:
        """Go on by one action, whoever's it is. A fault in the rules leaves the session as it was."""
        self.states.take(action)

    def play(self, seat: int | None, action: int | None) -> None:
        """A person's move. None is a roll, whose outcome is not theirs to say."""
        self._check_turn(seat)
        if action not in ([None] if self.state.is_chance else self.state.actions()):
            raise RequestRefused("That is not one of your choices.")
        self.take(self.automatic_action() if action is None else action)
        self._undos_told[seat or 0] = len(self.undos)

    def hint(self, seat: int | None) -> int:
        """What the search bot would do, knowing no more than the seat does."""
        self._check_turn(seat)
        state = self.state
        if state.seat is None:
            raise RequestRefused("There is nothing to choose yet.")
        return self._hint_bots[state.seat - 1](state, self._bot_streams("hint"))

    def last_choice(self, seat: int | None) -> int | None:
        """The index of the latest state in which a person chose among several actions."""
        earlier = range(len(self.states) - 2, -1, -1) if seat in self.humans else ()
        return next(
            (n for n in earlier if self.states[n].seat == seat and len(self.states[n].machine_state.legal_actions) > 1),
            None,
        )

    def undo_reach(self, seat: int | None) -> UndoReach | None:
        """None if the seat has nothing to take back. A result is everybody's, so undoing one needs all to agree."""
        index = self.last_choice(seat)
        if index is None:
            return None
        turn, is_over = self.states[index].turns, self.state.is_over
        moved = {self.person_asked(state) for state in self.states[index:-1]} if len(self.humans) > 1 else set()
        others = tuple(other for other in self.humans if other != seat and (is_over or other in moved))
        turns = self.state.turns - turn
        lost = ["the result"] * is_over + [f"what {self.game.labels.player(n - 1)} did" for n in others if n in moved]
        text = f"This goes back {format_count(turns, 'turn')}, to " if turns else "This goes back to a choice in "
        text += f"turn {turn}." if turn else "setup."
        text += f" It undoes {join_with_and(lost)}." if lost else ""
        return UndoReach(turn, text, others, bool(lost) or turns > self.game.players)

    def untold_undos(self, seat: int | None) -> list[Undo]:
        """The undos since a person last moved. With no seat, those that somebody has not yet been told of."""
        return self.undos[self._undos_told[seat] if seat else min(self._undos_told.values(), default=0) :]

    def restore_undos(self, undos: Sequence[Undo]) -> None:
        """Take over a saved game's undos. Whoever has moved since one of them has been told of it."""
        self.undos = list(undos)
        earlier = islice(self.states, len(self.states) - 1 if undos else 0)
        last_turns = {self.person_asked(state): state.turns for state in earlier}
        for seat in self.humans:
            last = last_turns.get(seat, -1)
            is_told = [last > undo.turn or (last == undo.turn and seat == undo.seat) for undo in undos]
            self._undos_told[seat] = max((n for n, told in enumerate(is_told, 1) if told), default=0)

    def undo(self, seat: int | None) -> None:
        """Go back to a person's latest choice, and note it for all to see."""
        index = self.last_choice(seat)
        if seat is None or index is None:
            raise RequestRefused("You have made no choice that could be taken back.")
        self.undos.append(Undo(seat, self.states[index].turns, could_learn(self.states[index:], seat)))
        self.states.go_back_to(index)

    def _check_turn(self, seat: int | None) -> None:
        if seat is None or seat != self.waiting:
            raise RequestRefused("The game is over." if self.state.is_over else "It is not your move.")

    def _bot_streams(self, purpose: str) -> RandomStreams:
        """Streams that depend only on the count of actions, so that a bot answers alike after an undo or a resume."""
        return RandomStreams(source_key(self.seed, f"{purpose} {len(self.states)}"), self.game_number)
