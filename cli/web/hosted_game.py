"""A game played over the web: moves the bots, takes people's requests, and sends each seat updates by long polling."""

from __future__ import annotations

import asyncio
import hashlib
import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from rulesrun.dsl.diagnostics import RulesError
from rulesrun.interpreter.session.session import RequestRefused, Session

from ..output.saving import SaveFile
from .game_description import GameDescription
from .game_feed import GameFeed, Json, Seat
from .rule_watcher import RuleWatcher, error_text

_LONG_POLL_SECONDS = 25  # Seconds for which a request waits for news; proxies and phones give up on longer ones.
_WATCH_INTERVAL = 0.5


@dataclass
class _UndoRequest:
    """An undo that waits for other people. An answer must give its `token`, so that it cannot serve a later one."""

    seat: int
    text: str
    waiting_for: list[int]
    token: str = field(default_factory=lambda: secrets.token_hex(8))


class HostedGame:
    """Bots think in another thread, so all access to the session holds the lock `_changed`."""

    def __init__(self, file: SaveFile, rule_file: str | None) -> None:
        self.seats: list[Seat] = [*file.session.humans] or [None]
        self._watcher, self._changed, self._is_closed = RuleWatcher(rule_file), asyncio.Condition(), False
        self.file, self._feed = file, GameFeed(GameDescription(file.session), self.seats, edition=1)
        self._results: dict[Seat, GameFeed] = {}  # The finished game that a seat has not yet left.
        self._undo_request: _UndoRequest | None = None
        self._notices: dict[Seat, str] = {}  # Shown to a seat until its next move.

    @property
    def session(self) -> Session:
        return self._feed.session

    def description_for(self, seat: Seat) -> GameDescription:
        return self._feed_for(seat).description

    def _feed_for(self, seat: Seat) -> GameFeed:
        return self._results.get(seat, self._feed)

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
        """Bots wait while an undo is asked for, so that it goes no further than was said."""
        return not (self.session.state.is_over or self.session.waiting or self._feed.fault or self._undo_request)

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
            self._feed.fault = error_text(fault)
        if not self._can_step():
            self.file.try_save()

    async def news(self, seat: Seat, epoch: str, seen: int, stamp: str) -> Json:
        """Long poll: wait until the seat's status differs from `stamp`, then return what the page has yet to show."""
        async with self._changed:
            while self._status(seat)["stamp"] == stamp and not self._is_closed and await self._wait(_LONG_POLL_SECONDS):
                pass
            return self._news(seat, epoch, seen)

    def _news(self, seat: Seat, epoch: str, seen: int) -> Json:
        return self._status(seat) | self._feed_for(seat).frames_and_story(seat, epoch, seen)

    def _status(self, seat: Seat) -> Json:
        status = self._feed_for(seat).status(seat) | {
            "trouble": self.file.last_error,
            "newRules": self._watcher.game is not None,
            "rulesError": self._watcher.error,
            "notice": self._notices.get(seat, ""),
            "undoRequest": (asked := self._undo_request)
            and {"seat": asked.seat, "text": asked.text, "waitingFor": asked.waiting_for, "token": asked.token},
            "atLastResult": list(self._results),
        }
        if seat in self._results:
            status |= {"canUndo": False, "undo": None, "undoRequest": None, "newRules": False}
        return status | {"stamp": hashlib.sha256(repr(status).encode()).hexdigest()[:16]}

    async def act(self, handler: Callable[[HostedGame, Seat, Json], None], seat: Seat, body: Json) -> Json:
        """Run a request below, and return the seat's update. Raises RequestRefused, having changed nothing."""
        async with self._changed:
            feed = self._feed_for(seat)
            epoch, seen = feed.epoch, feed.views[seat].count_seen()
            await asyncio.to_thread(handler, self, seat, body)
            self._changed.notify_all()
            return self._news(seat, epoch, seen)

    async def hint(self, seat: Seat, body: Json) -> Json:
        async with self._changed:
            self._feed.check_ticket(seat, body, is_exact=True)
            try:
                return {"hinted": await asyncio.to_thread(self.session.hint, seat)}
            except RulesError as fault:
                raise RequestRefused(f"No hint: {fault.diagnostics[0].message}.") from None

    def move(self, seat: Seat, body: Json) -> None:
        feed = self._feed
        feed.check_ticket(seat, body, is_exact=True)
        action, seen = body.get("action", ""), feed.views[seat].count_seen()
        if feed.fault or not (action is None or type(action) is int):
            raise RequestRefused("That is not one of your choices.")
        try:
            self.session.play(seat, action)
        except RulesError as fault:
            feed.fault = error_text(fault)
        feed.note_answer(seat, seen)
        self._notices.pop(seat, None)
        self._drop_undo_request(seat, "played on")
        self.file.try_save()

    def undo(self, seat: Seat, body: Json) -> None:
        """Take back the seat's last choice, or ask the others first if that would undo something of theirs."""
        self._feed.check_ticket(seat, body, is_exact=False)
        reach = self.session.undo_reach(seat)
        if self._feed.fault and seat == self.session.waiting:
            self._feed.fault = ""  # The move that met the fault was never made.
        elif self._undo_request:
            raise RequestRefused("An undo has already been asked for.")
        elif seat and reach and reach.others:
            self._undo_request = _UndoRequest(seat, reach.text, list(reach.others))
            self._notices.pop(seat, None)
        else:
            self._take_back(seat)

    def agree(self, seat: Seat, body: Json) -> None:
        """Answer a request for an undo. One refusal ends it, and whoever asked may withdraw it so."""
        asked, agrees = self._undo_request, body.get("agrees")
        if not asked or body.get("token") != asked.token:
            raise RequestRefused("That undo is no longer asked for.")
        if not ((agrees is False and seat == asked.seat) or (type(agrees) is bool and seat in asked.waiting_for)):
            raise RequestRefused("That is not yours to answer.")
        if not agrees:
            self._drop_undo_request(seat, "said no")
            return
        asked.waiting_for = [other for other in asked.waiting_for if other != seat]
        if not asked.waiting_for:
            self._take_back(asked.seat)

    def _drop_undo_request(self, seat: Seat, deed: str) -> None:
        asked, self._undo_request = self._undo_request, None
        if asked and seat and seat != asked.seat:
            self._notices[asked.seat] = f"{self.session.game.labels.player(seat - 1)} {deed}, so nothing is undone."

    def _take_back(self, seat: Seat) -> None:
        self.session.undo(seat)
        self._feed.fault, self._undo_request, self._notices = "", None, {}
        self._feed.new_epoch()
        self.file.try_save()

    def rename(self, seat: Seat, body: Json) -> None:
        name = body.get("name")
        if seat is None or not isinstance(name, str):
            raise RequestRefused("Only a player can take a name, and it must be text.")
        self.session.rename({seat: name})
        self._feed.describe(GameDescription(self.session))
        self.file.try_save()

    def restart(self, seat: Seat, body: Json) -> None:
        """Start a new game, under the new rules if there are any, or join the one that another seat has started.

        The old game stays saved. If it was over, each other seat goes on seeing its result until it too restarts.
        """
        old = self._feed_for(seat)
        old.check_ticket(seat, body, is_exact=False)
        if self._results.pop(seat, None):
            return
        if not (self._watcher.game or self.session.state.is_over or old.fault):
            raise RequestRefused("This game is not over yet.")
        session = self.session.restart_with(self._watcher.game or self.session.game)
        try:
            session.seat_bots()
            description = GameDescription(session)
        except RulesError as fault:
            raise RequestRefused(error_text(fault)) from None
        if old.session.state.is_over:
            self._results = {other: old for other in self.seats if other != seat} | self._results
        self.file, self._feed = self.file.for_next_game(session), GameFeed(description, self.seats, old.edition + 1)
        self._watcher.game, self._undo_request, self._notices = None, None, {}
