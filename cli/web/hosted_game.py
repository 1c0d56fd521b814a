"""A table that is played over the web: has the bots move, takes people's moves, and tells each seat its news."""

from __future__ import annotations

import asyncio
import hashlib
import secrets
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from rulesrun.dsl.diagnostics import RulesError
from rulesrun.interpreter.narration.story import ending
from rulesrun.interpreter.session.secrecy import has_secrets
from rulesrun.interpreter.session.session import Refused
from rulesrun.interpreter.session.viewpoint import Viewpoint

from ..output.saving import SaveFile
from .game_description import Box
from .watch import Watch, told

_MOST_FRAMES = 60
_PATIENCE = 25  # Seconds for which a request waits for news; proxies and phones give up on longer ones.
_BETWEEN_LOOKS = 0.5

Seat = int | None  # None only watches.
News = dict[str, Any]


def frame_of(view: Viewpoint, index: int, acted: bool = True) -> News:
    """One moment as a seat saw it, and the beats that led to it."""
    return {"seen": view.seen(index), "beats": view.beats(index) if acted else [], "scene": view.scene(index)}


class Room:
    """Whoever touches the table holds `_changed`, since bots think in another thread."""

    def __init__(self, file: SaveFile, rule_file: str | None) -> None:
        self.seats: list[Seat] = [*file.table.humans] or [None]
        self._watch, self._changed, self._is_closed = Watch(rule_file), asyncio.Condition(), False
        self._edition = 0
        self._lay(file, Box(file.table))

    def _lay(self, file: SaveFile, box: Box) -> None:
        self.file, self.table, self.box, self.fault = file, file.table, box, ""
        self._edition += 1
        self._views = {seat: Viewpoint(self.table, box.props, seat) for seat in self.seats}
        self._start_afresh()

    def _start_afresh(self) -> None:
        """No page's place in the game, and no ticket, holds any longer."""
        self._epoch = secrets.token_hex(4)
        self._stubs = {seat: secrets.token_hex(8) for seat in self.seats}
        # What a seat saw before its last answer is never sent again: remembering it is the player's job.
        self._floors = {seat: view.seen() for seat, view in self._views.items()}

    async def run(self) -> None:
        """Keep the game going, and an eye on the rule file, until the room is closed."""
        while not self._is_closed:
            async with self._changed:
                if self._is_due():
                    await asyncio.to_thread(self._step)
                    self._changed.notify_all()
                elif self._watch.has_changed():
                    await asyncio.to_thread(self._watch.look, self.table)
                    self._changed.notify_all()
                else:
                    await self._wait(_BETWEEN_LOOKS)
            await asyncio.sleep(0)  # Those who were woken get their news before a bot thinks again.

    async def close(self) -> None:
        self._is_closed = True
        async with self._changed:
            self._changed.notify_all()

    async def _wait(self, seconds: float) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                return await self._changed.wait()
        return False

    def _is_due(self) -> bool:
        return not (self.table.state.is_over or self.table.waiting or self.fault)

    def _step(self) -> None:
        """One action, and whatever then follows without thought."""
        try:
            self.table.step()
            while (
                self._is_due() and self.table.state.is_chance and self.table.state.turns == self.table.states[-2].turns
            ):
                self.table.step()
        except RulesError as fault:
            self.fault = told(fault)
        if not self._is_due():
            self.file.update()

    async def news(self, seat: Seat, epoch: str, seen: int, stamp: str) -> News:
        """What a page has yet to show, as soon as that is anything but what it had under `stamp`."""
        async with self._changed:
            while self._status(seat)["stamp"] == stamp and not self._is_closed and await self._wait(_PATIENCE):
                pass
            return self._news(seat, epoch, seen)

    def _news(self, seat: Seat, epoch: str, seen: int) -> News:
        view = self._views[seat]
        start = max(seen if epoch == self._epoch else 0, self._floors[seat])
        moments = view.moments(max(start, view.seen(view.opening())), _MOST_FRAMES)
        first = moments[0] - 1 if moments else -1
        frames = [frame_of(view, first, acted=False), *(frame_of(view, index) for index in moments)]
        is_behind = frames[-1]["seen"] < view.seen()
        status = {"stamp": "", "question": None, "ending": None} if is_behind else {}
        story = view.story(moments[-1] if is_behind else -1)
        return self._status(seat) | status | {"frames": frames, "story": [t for t in story if not view.is_fresh(t)]}

    def _status(self, seat: Seat) -> News:
        table, view = self.table, self._views[seat]
        status = {
            "edition": self._edition,
            "epoch": self._epoch,
            "seat": seat,
            "ticket": self._ticket(seat),
            "waiting": table.waiting,
            "question": None if self.fault else view.question(),
            "canUndo": table.last_choice(seat) is not None,
            "hasSecrets": seat is not None and has_secrets(table.state, seat),
            "ending": ending(table.state) if table.state.is_over else None,
            "winners": table.state.winners,
            "notes": [undo.told(table.game) for undo in table.undos],
            "trouble": self.file.trouble,
            "fault": self.fault,
            "newRules": self._watch.game is not None,
            "rulesError": self._watch.error,
        }
        return status | {"stamp": hashlib.sha256(repr(status).encode()).hexdigest()[:16]}

    def _ticket(self, seat: Seat) -> str:
        """Good for one move, and only while the seat has seen nothing more."""
        return f"{self._stubs[seat]}.{self._views[seat].seen()}"

    async def act(self, deed: Callable[[Room, Seat, News], None], seat: Seat, asked: News) -> News:
        """Do one of the deeds below, and give the seat's news at once. Raises Refused, having changed nothing."""
        async with self._changed:
            epoch, seen = self._epoch, self._views[seat].seen()
            await asyncio.to_thread(deed, self, seat, asked)
            self._changed.notify_all()
            return self._news(seat, epoch, seen)

    async def hint(self, seat: Seat, asked: News) -> News:
        async with self._changed:
            self._check(seat, asked, is_exact=True)
            try:
                return {"hinted": await asyncio.to_thread(self.table.hint, seat)}
            except RulesError as fault:
                raise Refused(f"No hint: {fault.diagnostics[0].message}.") from None

    def _check(self, seat: Seat, asked: News, is_exact: bool) -> None:
        """Others may have moved since a page asked to undo or restart; a move must fit the very position."""
        ticket = str(asked.get("ticket"))
        if ticket != self._ticket(seat) and (is_exact or ticket.partition(".")[0] != self._stubs[seat]):
            raise Refused("The game has moved on since then.")

    def move(self, seat: Seat, asked: News) -> None:
        self._check(seat, asked, is_exact=True)
        action, seen = asked.get("action", ""), self._views[seat].seen()
        if self.fault or not (action is None or type(action) is int):
            raise Refused("That is not one of your choices.")
        try:
            self.table.play(seat, action)
        except RulesError as fault:
            self.fault = told(fault)
        self._stubs[seat], self._floors[seat] = secrets.token_hex(8), seen
        self.file.keep()

    def undo(self, seat: Seat, asked: News) -> None:
        self._check(seat, asked, is_exact=False)
        if self.fault and seat == self.table.waiting:
            self.fault = ""  # The move that met the fault was never made.
            return
        self.table.undo(seat)
        self.fault = ""
        self._start_afresh()
        self.file.keep()

    def restart(self, seat: Seat, asked: News) -> None:
        """Under the new rules if there are any. The old game stays saved."""
        self._check(seat, asked, is_exact=False)
        if not (self._watch.game or self.table.state.is_over or self.fault):
            raise Refused("This game is not over yet.")
        table = self.table.renewed(self._watch.game or self.table.game)
        try:
            table.seat_bots()
            box = Box(table)
        except RulesError as fault:
            raise Refused(told(fault)) from None
        self._lay(self.file.beside(table), box)
        self._watch.game = None
