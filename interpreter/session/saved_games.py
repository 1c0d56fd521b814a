"""The saved-game format: all that is needed to play a game again, as JSON."""

from __future__ import annotations

import hashlib
import json
import unicodedata
from collections.abc import Callable, Sequence
from pathlib import PurePath
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from typing_extensions import TypedDict

from rulesrun.dsl.diagnostics import RulesError, error, whole_file_span

from ..runtime.game import Game
from ..runtime.labels import Labels
from ..runtime.rule_sources import RuleSource
from ..runtime.state import State
from .session import RequestRefused, Session, Undo

FORMAT = "rulesrun saved game"
VERSION = 1

_DEEPEST_TEXT = 3  # The label of one of the actions.
_RESTORE_HINT = "open a copy of it, if you have one"


class _Record(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True)


class _SavedAction(TypedDict):  # There is one for each move, and a model would be several times the size.
    seat: int | None
    action: int
    label: str


class _SavedUndo(_Record):
    seat: Annotated[int, Field(ge=1)]
    turn: Annotated[int, Field(ge=0)]
    peeked: bool


class SavedGame(_Record):
    """A saved game that has been read, but not yet played through."""

    file: str
    rules: str
    players: int
    options: dict[str, bool | int | str]
    seed: int
    game: Annotated[int, Field(ge=1)]
    seats: list[str]
    names: list[str] = []
    undos: list[_SavedUndo]
    actions: list[_SavedAction]
    checksum: str | None
    images: dict[str, str] = {}


class SavedGameWriter:
    """Serialises a session again after each move. Only the actions that are new since the last time take any work.

    The checksum is of the content with its keys sorted, so it begins with the actions, and can be kept running.
    """

    def __init__(self, session: Session) -> None:
        self.session = session
        # Actions are found again by their labels, so those must not change with the players' names.
        self._labels = Labels(session.game.layout, session.game.program)
        self._start_again()

    def _start_again(self) -> None:
        self._lines, self._hash = bytearray(), hashlib.sha256(b'{"actions":[')
        self._length, self._last = 1, self.session.states.transitions[0]  # Of the states that have been written.

    def _write_new_actions(self) -> None:
        states = self.session.states
        if states.shared_length(self._length, self._last) < self._length:
            self._start_again()
        for index in range(self._length, len(states)):
            before, self._last = states[index - 1], states.transitions[index]
            action, comma = self._last.action or 0, "," * (index > 1)
            label = self._labels.action(action, before.is_chance, before.offered)
            record = {"seat": before.seat, "action": action, "label": label}
            self._lines += f"{comma}\n    {json.dumps(record)}".encode()
            self._hash.update(f"{comma}{_canonical(record)}".encode())
            self._length = index + 1

    def to_bytes(self) -> bytes:
        session, game = self.session, self.session.game
        self._write_new_actions()
        head = {
            "format": FORMAT,
            "version": VERSION,
            "file": PurePath(game.source.file).name,
            "rules": game.source.text,
            "players": game.players,
            "options": game.explicit_options,
            "seed": session.seed,
            "game": session.game_number,
            "seats": session.seats,
            **({"names": session.names} if any(session.names) else {}),
            "undos": [undo._asdict() for undo in session.undos],
        }
        if game.source.images:
            head["images"] = game.source.images
        checksum = self._hash.copy()
        checksum.update(f"],{_canonical(head).removeprefix('{')}".encode())
        before = "".join(f"\n  {json.dumps(key)}: {json.dumps(value)}," for key, value in head.items())
        after = f'\n  ],\n  "checksum": "{checksum.hexdigest()}"\n}}\n'
        return b"".join([f'{{{before}\n  "actions": ['.encode(), self._lines, after.encode()])


_canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode


def _checksum(content: dict[str, Any]) -> str:
    content = {key: value for key, value in content.items() if key != "checksum"}
    return hashlib.sha256(_canonical(content).encode()).hexdigest()


def _with_accents_restored(content: dict[str, Any]) -> dict[str, Any]:
    """The content as rulesrun wrote it, if another program has composed or decomposed its accents since."""

    def composed(value: Any, depth: int = 0) -> Any:
        if isinstance(value, dict) and depth < _DEEPEST_TEXT:
            return {composed(key): composed(each, depth + 1) for key, each in value.items()}
        if isinstance(value, list) and depth < _DEEPEST_TEXT:
            return [composed(each, depth + 1) for each in value]
        return unicodedata.normalize("NFC", value) if isinstance(value, str) else value

    restored: dict[str, Any] = composed(content)
    # Rules are always composed. The name of their file is as the disk spells it, which on a Mac may be decomposed.
    on_a_mac = restored | {"file": unicodedata.normalize("NFD", str(content.get("file")))}
    return on_a_mac if content.get("checksum") == _checksum(on_a_mac) else restored


def read_saved_game(data: bytes, path: str) -> SavedGame:
    """The saved game in the bytes of a file. Raises RulesError, blaming `path`."""

    def refusal(message: str, hint: str) -> RulesError:
        return error(whole_file_span(path), message, hint)

    not_saved_game = refusal("this is not a saved game", "`rulesrun play` and `rulesrun run --save` write them")
    try:
        content = json.loads(data)
    except (ValueError, RecursionError):
        if data.lstrip().startswith(b"{") or not data:
            raise refusal("this saved game is damaged or cut short", _RESTORE_HINT) from None
        raise not_saved_game from None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise not_saved_game
    version = content.get("version")
    if type(version) is int and version > VERSION:
        message = f"this game was saved by a newer rulesrun, in version {version} of the format"
        raise refusal(message, f"this release reads version {VERSION}: upgrade rulesrun")
    if type(version) is not int or version < 1:
        raise refusal("this saved game is damaged: it has no proper `version`", _RESTORE_HINT)
    if content.get("checksum") != (expected := _checksum(content)):
        content = _with_accents_restored(content)
        expected = _checksum(content)
    if content.get("checksum", "") not in (None, expected):
        hint = f"{_RESTORE_HINT}; if you changed it on purpose, set its `checksum` to null"
        raise refusal("this saved game is damaged: it does not match its checksum", hint)
    try:
        return SavedGame.model_validate(content)
    except ValidationError as fault:
        first = fault.errors()[0]
        where = ".".join(map(str, first["loc"][:3]))
        raise refusal(f"this saved game is damaged at `{where}`: {first['msg'].lower()}", _RESTORE_HINT) from None


def restore_session(
    saved: SavedGame, path: str, read_rules: Callable[[str, str], RuleSource], seats: Sequence[str] = ()
) -> Session:
    """The session as it stood, with others in its seats if any are named. `read_rules` takes a text and its name."""
    game = Game(read_rules(saved.rules, saved.file).with_images(saved.images), saved.players, saved.options)
    fits = len(saved.seats) == game.players and all(undo.seat <= game.players for undo in saved.undos)
    if not fits or len(saved.names) not in (0, game.players) or game.source.base is not None:
        raise error(
            whole_file_span(path), "this saved game is damaged: its rules and its seats do not agree", _RESTORE_HINT
        )
    session = Session(game, seats or saved.seats, saved.seed, saved.game)
    for place, record in enumerate(saved.actions, 1):
        action = _recorded_action(session.state, record, is_untouched=saved.checksum is not None)
        if action is None:
            message = f"this saved game is damaged: action {place}, `{record['label']}`, is not possible there"
            raise error(whole_file_span(path), message, _RESTORE_HINT)
        session.take(action)
    session.restore_undos([Undo(undo.seat, undo.turn, undo.peeked) for undo in saved.undos])
    try:
        session.rename(dict(enumerate(saved.names, 1)))
    except RequestRefused as refusal:
        raise error(whole_file_span(path), "this saved game is damaged at `names`", str(refusal)) from None
    return session


def _recorded_action(state: State, record: _SavedAction, is_untouched: bool) -> int | None:
    """Another release may number or word actions differently. The label decides; the number, where it cannot."""
    number, label = record["action"], record["label"]
    actions = state.actions() if record["seat"] == state.seat else []
    if number in actions and state.label(number) == label:
        return number
    alike = [action for action in actions if state.label(action) == label]
    if not alike and is_untouched and number in actions:
        return number
    return alike[0] if len(alike) == 1 else None
