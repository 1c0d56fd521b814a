"""A game played over the web: moves the bots, takes people's moves, and sends each seat updates by long polling."""

from __future__ import annotations

import asyncio
import hashlib
import secrets
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from rulesrun.dsl.diagnostics import RulesError
from rulesrun.interpreter.narration.story import describe_ending
from rulesrun.interpreter.session.secrecy import has_secrets
from rulesrun.interpreter.session.session import RequestRefused
from rulesrun.interpreter.session.viewpoint import Viewpoint

from ..output.saving import SaveFile
from .game_description import GameDescription
from .rule_watcher import RuleWatcher, error_text

_MAX_FRAMES = 60
_LONG_POLL_SECONDS = 25  # Seconds for which a request waits for news; proxies and phones give up on longer ones.
_WATCH_INTERVAL = 0.5

Seat = int | None  # None is a spectator.
Json = dict[str, Any]


def make_frame(view: Viewpoint, index: int, acted: bool = True) -> Json:
    """One moment as a seat saw it, and the animation steps that led to it."""
    return {
        "seen": view.count_seen(index),
        "beats": view.animation_steps(index) if acted else [],
        "scene": view.scene(index),
    }


class HostedGame:
    """Bots think in another thread, so all access to the session holds the lock `_changed`."""

    def __init__(self, file: SaveFile, rule_file: str | None) -> None:
        self.seats: list[Seat] = [*file.session.humans] or [None]
        self._watcher, self._changed, self._is_closed = RuleWatcher(rule_file), asyncio.Condition(), False
        self._edition = 0
        self._set_game(file, GameDescription(file.session))

    def _set_game(self, file: SaveFile, description: GameDescription) -> None:
        self.file, self.session, self.description, self.fault = file, file.session, description, ""
        self._edition += 1
        self._views = {seat: Viewpoint(self.session, description.styles, seat) for seat in self.seats}
        self._new_epoch()

    def _new_epoch(self) -> None:
        """Invalidate every ticket, and every page's position in the game."""
        self._epoch = secrets.token_hex(4)
        self._nonces = {seat: secrets.token_hex(8) for seat in self.seats}
        # What a seat saw before its last answer is never sent again: remembering it is the player's job.
        self._first_sendable = {seat: view.count_seen() for seat, view in self._views.items()}

    async def run(self) -> None:
        """Move the bots and watch the rule file, until `close` is called."""
        while not self._is_closed:
            async with self._changed:
                if self._can_step():
                    await asyncio.to_thread(self._step)
                    self._changed.notify_all()
                elif self._watcher.has_changed():
                    await asyncio.to_thread(self._watcher.reload, self.session)
                    self._changed.notify_all()
                else:
                    await self._wait(_WATCH_INTERVAL)
            await asyncio.sleep(0)  # Let waiting requests be answered before a bot thinks again.

    async def close(self) -> None:
        self._is_closed = True
        async with self._changed:
            self._changed.notify_all()

    async def _wait(self, seconds: float) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                return await self._changed.wait()
        return False

    def _can_step(self) -> bool:
        return not (self.session.state.is_over or self.session.waiting or self.fault)

    def _step(self) -> None:
        """Take one action, and then any chance events that follow it in the same turn."""
        try:
            self.session.step()
            while (
                self._can_step()
                and self.session.state.is_chance
                and self.session.state.turns == self.session.states[-2].turns
            ):
                self.session.step()
        except RulesError as fault:
            self.fault = error_text(fault)
        if not self._can_step():
            self.file.autosave()

    async def news(self, seat: Seat, epoch: str, seen: int, stamp: str) -> Json:
        """Long poll: wait until the seat's status differs from `stamp`, then return what the page has yet to show."""
        async with self._changed:
            while self._status(seat)["stamp"] == stamp and not self._is_closed and await self._wait(_LONG_POLL_SECONDS):
                pass
            return self._news(seat, epoch, seen)

    def _news(self, seat: Seat, epoch: str, seen: int) -> Json:
        view = self._views[seat]
        start = max(seen if epoch == self._epoch else 0, self._first_sendable[seat])
        moments = view.indices_with_news(max(start, view.count_seen(view.index_after_setup())), _MAX_FRAMES)
        first = moments[0] - 1 if moments else -1
        frames = [make_frame(view, first, acted=False), *(make_frame(view, index) for index in moments)]
        is_behind = frames[-1]["seen"] < view.count_seen()
        status = {"stamp": "", "question": None, "ending": None} if is_behind else {}
        story = view.story(moments[-1] if is_behind else -1)
        return (
            self._status(seat) | status | {"frames": frames, "story": [t for t in story if not view.has_just_begun(t)]}
        )

    def _status(self, seat: Seat) -> Json:
        session, view = self.session, self._views[seat]
        status = {
            "edition": self._edition,
            "epoch": self._epoch,
            "seat": seat,
            "ticket": self._ticket(seat),
            "waiting": session.waiting,
            "question": None if self.fault else view.question(),
            "canUndo": session.last_choice(seat) is not None,
            "hasSecrets": seat is not None and has_secrets(session.state, seat),
            "ending": describe_ending(session.state) if session.state.is_over else None,
            "winners": session.state.winners,
            "notes": [undo.describe(session.game) for undo in session.undos],
            "trouble": self.file.last_error,
            "fault": self.fault,
            "newRules": self._watcher.game is not None,
            "rulesError": self._watcher.error,
        }
        return status | {"stamp": hashlib.sha256(repr(status).encode()).hexdigest()[:16]}

    def _ticket(self, seat: Seat) -> str:
        """A token that is valid for one move, and only until the seat sees another event."""
        return f"{self._nonces[seat]}.{self._views[seat].count_seen()}"

    async def act(self, handler: Callable[[HostedGame, Seat, Json], None], seat: Seat, body: Json) -> Json:
        """Run `move`, `undo` or `restart`, and return the seat's update. Raises Refused, having changed nothing."""
        async with self._changed:
            epoch, seen = self._epoch, self._views[seat].count_seen()
            await asyncio.to_thread(handler, self, seat, body)
            self._changed.notify_all()
            return self._news(seat, epoch, seen)

    async def hint(self, seat: Seat, body: Json) -> Json:
        async with self._changed:
            self._check_ticket(seat, body, is_exact=True)
            try:
                return {"hinted": await asyncio.to_thread(self.session.hint, seat)}
            except RulesError as fault:
                raise RequestRefused(f"No hint: {fault.diagnostics[0].message}.") from None

    def _check_ticket(self, seat: Seat, body: Json, is_exact: bool) -> None:
        """A move needs the exact ticket.

        An undo or a restart may come after others have moved, so only its nonce must match.
        """
        ticket = str(body.get("ticket"))
        if ticket != self._ticket(seat) and (is_exact or ticket.partition(".")[0] != self._nonces[seat]):
            raise RequestRefused("The game has moved on since then.")

    def move(self, seat: Seat, body: Json) -> None:
        self._check_ticket(seat, body, is_exact=True)
        action, seen = body.get("action", ""), self._views[seat].count_seen()
        if self.fault or not (action is None or type(action) is int):
            raise RequestRefused("That is not one of your choices.")
        try:
            self.session.play(seat, action)
        except RulesError as fault:
            self.fault = error_text(fault)
        self._nonces[seat], self._first_sendable[seat] = secrets.token_hex(8), seen
        self.file.try_save()

    def undo(self, seat: Seat, body: Json) -> None:
        self._check_ticket(seat, body, is_exact=False)
        if self.fault and seat == self.session.waiting:
            self.fault = ""  # The move that met the fault was never made.
            return
        self.session.undo(seat)
        self.fault = ""
        self._new_epoch()
        self.file.try_save()

    def restart(self, seat: Seat, body: Json) -> None:
        """Start a new game, under the new rules if there are any. The old game stays saved."""
        self._check_ticket(seat, body, is_exact=False)
        if not (self._watcher.game or self.session.state.is_over or self.fault):
            raise RequestRefused("This game is not over yet.")
        session = self.session.restart_with(self._watcher.game or self.session.game)
        try:
            session.seat_bots()
            description = GameDescription(session)
        except RulesError as fault:
            raise RequestRefused(error_text(fault)) from None
        self._set_game(self.file.for_next_game(session), description)
        self._watcher.game = None
