"""A game in the terminal: asks each person in turn, and carries out their commands."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress

import click
from rich.text import Text

from rulesrun.dsl.diagnostics import RulesError, Span
from rulesrun.interpreter.narration.story import Turn, ending
from rulesrun.interpreter.session.component_styles import Props
from rulesrun.interpreter.session.questions import Choice, Question
from rulesrun.interpreter.session.rulebook import rulebook
from rulesrun.interpreter.session.secrecy import has_secrets
from rulesrun.interpreter.session.session import Refused
from rulesrun.interpreter.session.viewpoint import Viewpoint

from ..output.messages import harmless
from ..output.saving import SaveFile, check_free
from .cells import Showing
from .frame import Frames
from .menu import Menu
from .screen import Screen
from .styled_text import plain

COMMANDS = {
    "hint": "what the search bot would do, knowing no more than you",
    "undo": "take back your last choice; the same luck comes again, and everybody is told",
    "save": "say where the game is saved; `save PATH` keeps a copy of it as it is now",
    "rules": "read the rules",
    "story": "read the game so far",
    "quit": "leave; the game stays saved",
    "help": "this page",
}
_HOW = "Type a choice's number, or enough of its words. Enter takes the only choice, or goes back to the whole list."


class Sitting:
    def __init__(self, file: SaveFile) -> None:
        self.file, self.table, self.screen = file, file.table, Screen()
        self.props = Props(self.table.game)
        self.frames = Frames(self.screen.console, self.table, self.props)
        self.views = {seat: Viewpoint(self.table, self.props, seat) for seat in (None, *self.table.humans)}
        self._looking: int | None = None  # Who has the screen.
        self._undos_told = dict.fromkeys(self.views, 0)
        self._has_gone_back = False
        self._copies: dict[str, SaveFile] = {}
        self._unsteady: set[Span] = set()  # The decisions whose choices have had to be numbered from 1.

    def play(self) -> None:
        """Until the game is over, the input ends, or somebody quits or presses Ctrl-C."""
        try:
            with self.screen.taken(), suppress(EOFError, KeyboardInterrupt):
                while seat := self._advance():
                    self._hand_over(seat)
                    self._ask(self.views[seat])
            if self.table.state.is_over:
                self._finish()
        finally:
            self.file.update()
            if parting := self.file.parting():
                click.echo(harmless(parting))

    def _advance(self) -> int | None:
        table = self.table
        while not table.state.is_over and not table.waiting:
            table.step()
        self.file.update()
        return table.waiting

    def _hand_over(self, seat: int) -> None:
        last, self._looking = self._looking, seat
        state, name = self.table.state, self.table.game.words.player(seat - 1)
        if last == seat or len(self.table.humans) < 2:
            return
        if last and has_secrets(state, last):
            self._show(self.views[last], [plain(f"{name} is next.", "bold")])
            self.screen.pause("Press Enter to hide your secrets. ")
        if any(each and has_secrets(state, each) for each in (last, seat)):
            self.screen.show([plain(f"Pass the screen to {name}. The others look away.", "bold")], alone=True)
            self.screen.pause(f"Press Enter when you are {name}. ")

    def _ask(self, view: Viewpoint) -> None:
        """Until the table has changed."""
        question, state, answer = view.question(), self.table.state, ""
        assert question and state.stop
        stop = state.stop.at
        menu = whole = Menu(question.choices, self.screen.is_typed_at and stop not in self._unsteady)
        self._unsteady |= set() if menu.is_steady else {stop}
        shown = None
        while self.table.state is state:
            if shown is menu and not self.screen.is_live:
                self.screen.write([plain(answer)])
            else:
                self._show(view, [*self._asked(view, question, menu), *[plain(answer, "bold")] * bool(answer)], menu)
            typed, shown, answer = self.screen.read("> "), menu, ""
            word, _, rest = typed.removeprefix("/").partition(" ")
            word = {"?": "help", "q": "quit", "exit": "quit"}.get(word.casefold(), word.casefold())
            try:
                if word in COMMANDS and (not rest or word == "save") and (typed[0] == "/" or not menu.named(typed)):
                    answer = self._obey(word, rest.strip(), view, menu)
                    shown = menu if answer else None
                elif len(meant := menu.meant(typed)) == 1:
                    self._move(view, meant[0])
                elif meant or (not typed and menu is not whole):
                    menu = Menu(meant, steady=False) if meant else whole
                    answer = "Which one? Enter goes back." if meant else ""
                else:
                    answer = f"`{typed[:40]}` is not a choice. " * bool(typed) + "Type a number or a name, or `help`."
            except Refused as refusal:
                answer = str(refusal)

    def _asked(self, view: Viewpoint, question: Question, menu: Menu) -> list[Text]:
        name = self.table.game.words.player((view.seat or 1) - 1)
        text = f"{name}: {question.text}" if len(self.table.humans) > 1 else question.text
        numbers = "".join(f"  {name} {value}" for name, value in question.numbers)
        head = Text.assemble(plain(text, "bold"), plain(numbers), (f"   or: {' '.join(COMMANDS)}", "dim"))
        if question.choices[0].action is None:
            return [head, plain(f" Press Enter to {question.choices[0].label}.")]
        return [head, *self.frames.listed(menu)]

    def _move(self, view: Viewpoint, choice: Choice) -> None:
        self.table.play(view.seat, choice.action)
        self._undos_told[view.seat], self._has_gone_back = len(self.table.undos), False
        self.file.keep()

    def _obey(self, command: str, path: str, view: Viewpoint, menu: Menu) -> str:
        """Carry out a command, and give the answer to it."""
        match command:
            case "hint":
                action = self.table.hint(view.seat)
                choices = question.choices if (question := view.question()) else []
                numbers = [n for n, entry in menu.entries.items() if any(c.action == action for c in entry.choices)]
                label = next(choice.label for choice in choices if choice.action == action)
                return f"Hint: {''.join(f'[{number}] ' for number in numbers)}{label}"
            case "undo":
                self.table.undo(self._undoer(view))
                self._has_gone_back = True
            case "save":
                return self._save(os.path.expanduser(path.strip("\"'")))
            case "rules":
                self._page(map(plain, rulebook(self.table.game).splitlines()))
            case "story":
                self._page(map(_line, view.story(news=self._news_from(view))))
            case "help":
                self._page([plain(_HOW), Text(), *(plain(f"  {name:6} {what}") for name, what in COMMANDS.items())])
            case _:
                raise EOFError
        return ""

    def _undoer(self, view: Viewpoint) -> int | None:
        """Where nothing is secret, the screen has passed on by the time somebody regrets a move."""
        table = self.table
        if any(has_secrets(table.state, seat) for seat in table.humans):
            return view.seat
        return max(table.humans, key=lambda seat: -1 if (index := table.last_choice(seat)) is None else index)

    def _save(self, path: str) -> str:
        file = self.file
        try:
            if path and os.path.realpath(path) != os.path.realpath(file.path):
                if path not in self._copies:
                    check_free(path)
                file = self._copies.setdefault(path, SaveFile(self.table, path))
            file.save()
        except RulesError as fault:
            return f"Not saved: {fault.diagnostics[0].message}."
        return f"Saved in {file.path}"

    def _page(self, texts: Iterable[Text]) -> None:
        self.screen.page(self.frames.wrapped(texts, hang=6))

    def _news_from(self, view: Viewpoint) -> int | None:
        """The turn of the seat's last answer. An undo must not bring faded turns back."""
        asked = view.last_asked()
        return None if self._has_gone_back else 0 if asked is None else self.table.states[asked].turns

    def _news(self, view: Viewpoint) -> list[Text]:
        since, turns = self._news_from(view), self.table.state.turns
        first = (
            turns if since is None else since if view.seat or not self.table.humans else turns - len(self.table.seats)
        )
        told = (turn for turn in view.story(news=since) if turn.number >= first and not view.is_fresh(turn))
        notes = [undo.told(self.table.game) for undo in self.table.undos[self._undos_told[view.seat] :]]
        return [*map(_line, told), *(plain(note, "bold") for note in [*notes, self.file.trouble] if note)]

    def _show(self, view: Viewpoint, foot: Sequence[Text], menu: Menu | None = None) -> None:
        glimpses = {} if self._has_gone_back else view.glimpses()
        showing = Showing(view.scene(), menu.markers() if menu else {}, glimpses)
        is_memory = any(card.face is None for cards in showing.scene.cards.values() for card in cards)
        self.screen.show(self.frames.lines(showing, view.seat, self._news(view), foot, self.screen.rows), is_memory)

    def _finish(self) -> None:
        """The last frame stays on the screen after the command has ended."""
        view = self.views[self.table.humans[0] if len(self.table.humans) == 1 else None]
        foot = [plain(ending(self.table.state), "bold")]
        self.screen.write(self.frames.lines(Showing(view.scene()), view.seat, self._news(view), foot, self.screen.rows))


def _line(turn: Turn) -> Text:
    return Text.assemble((f"{turn.number:>4}. " if turn.number else "Setup: ", "dim"), plain(turn.text))
