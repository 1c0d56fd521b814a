"""What each seat's page is sent of one game: the frames that it has yet to show, the story, and what it is asked."""

from __future__ import annotations

import secrets
from typing import Any

from rulesrun.interpreter.narration.story import describe_ending
from rulesrun.interpreter.session.secrecy import has_secrets
from rulesrun.interpreter.session.session import RequestRefused
from rulesrun.interpreter.session.viewpoint import Viewpoint

from .game_description import GameDescription

_MAX_FRAMES = 60

Seat = int | None  # None is a spectator.
Json = dict[str, Any]


def make_frame(view: Viewpoint, index: int, acted: bool = True) -> Json:
    """One moment as a seat saw it, and the animation steps that led to it."""
    return {
        "seen": view.count_seen(index),
        "beats": view.animation_steps(index) if acted else [],
        "scene": view.scene(index),
        "lastSpace": view.last_space_played(index),
    }


class GameFeed:
    """`edition` counts the games at a table. `fault` is the error at which the rules have stopped, if any."""

    def __init__(self, description: GameDescription, seats: list[Seat], edition: int) -> None:
        self.session, self.edition, self.fault, self._seats = description.session, edition, "", seats
        self.describe(description)
        self.new_epoch()

    def describe(self, description: GameDescription) -> None:
        """Word everything afresh, as after a change of name."""
        self.description = description
        self.views = {seat: Viewpoint(self.session, description.styles, seat) for seat in self._seats}

    def new_epoch(self) -> None:
        """Invalidate every ticket, and every page's position in the game."""
        self.epoch = secrets.token_hex(4)
        self._nonces = {seat: secrets.token_hex(8) for seat in self._seats}
        # What a seat saw before its last answer is never sent again: remembering it is the player's job.
        self._first_sendable = {seat: view.count_seen() for seat, view in self.views.items()}

    def note_answer(self, seat: Seat, seen: int) -> None:
        """A seat has answered, having seen so many events."""
        self._nonces[seat], self._first_sendable[seat] = secrets.token_hex(8), seen

    def ticket(self, seat: Seat) -> str:
        """A token that is valid for one move, and only until the seat sees another event."""
        return f"{self._nonces[seat]}.{self.views[seat].count_seen()}"

    def check_ticket(self, seat: Seat, body: Json, is_exact: bool) -> None:
        """A move needs the exact ticket. Other requests may come after others have moved, so only the nonce counts."""
        ticket = str(body.get("ticket"))
        if ticket != self.ticket(seat) and (is_exact or ticket.partition(".")[0] != self._nonces[seat]):
            raise RequestRefused("The game has moved on since then.")

    def frames_and_story(self, seat: Seat, epoch: str, seen: int) -> Json:
        """If there is more than one response can hold, this blanks the keys of the status that would come too soon."""
        view = self.views[seat]
        start = max(seen if epoch == self.epoch else 0, self._first_sendable[seat])
        moments = view.indices_with_news(max(start, view.count_seen(view.index_after_setup())), _MAX_FRAMES)
        first = moments[0] - 1 if moments else -1
        frames = [make_frame(view, first, acted=False), *(make_frame(view, index) for index in moments)]
        is_behind = frames[-1]["seen"] < view.count_seen()
        blanks = {"stamp": "", "question": None, "ending": None} if is_behind else {}
        story = view.story(moments[-1] if is_behind else -1)
        return blanks | {"frames": frames, "story": [turn for turn in story if not view.has_just_begun(turn)]}

    def status(self, seat: Seat) -> Json:
        session = self.session
        reach = session.undo_reach(seat)
        return {
            "edition": self.edition,
            "epoch": self.epoch,
            "seat": seat,
            "names": session.names,
            "ticket": self.ticket(seat),
            "waiting": session.waiting,
            "question": None if self.fault else self.views[seat].question(),
            "canUndo": reach is not None,
            "undo": reach and reach._asdict(),
            "hasSecrets": seat is not None and has_secrets(session.state, seat),
            "ending": describe_ending(session.state) if session.state.is_over else None,
            "winners": session.state.winners,
            "notes": [undo.describe(session.game) for undo in session.undos],
            "newNotes": [undo.describe(session.game) for undo in session.untold_undos(seat)],
            "fault": self.fault,
        }
