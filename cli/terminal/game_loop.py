"""The input loop of a game in the terminal: prompts each person in turn, and runs their commands."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress

import click
from rich.text import Text

from rulesrun.dsl.diagnostics import RulesError, Span
from rulesrun.interpreter.narration.stalls import find_cause, split_by_turn
from rulesrun.interpreter.narration.story import NarratedTurn, describe_ending
from rulesrun.interpreter.session.component_styles import ComponentStyles
from rulesrun.interpreter.session.questions import Choice, Question
from rulesrun.interpreter.session.rules_text import rules_for_players
from rulesrun.interpreter.session.secrecy import has_secrets
from rulesrun.interpreter.session.session import RequestRefused
from rulesrun.interpreter.session.viewpoint import Viewpoint

from ..output.messages import sanitize
from ..output.saving import SaveFile, check_can_save_to
from .frame import FrameRenderer
from .menu import Menu
from .screen import Screen
from .set_menu import SetMenu
from .spaces import AnnotatedScene
from .styled_text import plain

COMMANDS = {
    "hint": "what the search bot would do, knowing no more than you",
    "undo": "take back your last choice; the same luck comes again, and everybody is told",
    "name": "`name Ann` gives you a name, and `name` alone takes it away",
    "save": "say where the game is saved; `save PATH` keeps a copy of it as it is now",
    "rules": "read the rules",
    "story": "read the game so far",
    "quit": "leave; the game stays saved",
    "help": "this page",
}
_INPUT_HELP = (
    "Type a choice's number, or enough of its words. Enter takes the only choice, or goes back to the whole list."
)


class TerminalGame:
    def __init__(self, file: SaveFile) -> None:
        self.file, self.session, self.screen = file, file.session, Screen()
        self._make_views()
        self._seat_at_screen: int | None = None  # Whose secrets may be showing.
        self._has_moved = False
        self._just_undid = False
        self._copies: dict[str, SaveFile] = {}
        self._renumbered_stops: set[Span] = set()  # The decisions whose choices have had to be numbered from 1.

    def _make_views(self) -> None:
        self.styles = ComponentStyles(self.session.game)
        self.frames = FrameRenderer(self.screen.console, self.session, self.styles)
        self.views = {seat: Viewpoint(self.session, self.styles, seat) for seat in (None, *self.session.humans)}

    def play(self) -> None:
        """Play until the game is over, the input ends, or somebody quits or presses Ctrl-C."""
        self.file.begin()
        try:
            with self.screen.in_use(), suppress(EOFError, KeyboardInterrupt):
                while seat := self._advance():
                    self._hand_over(seat)
                    self._ask(self.views[seat])
            if self.session.state.is_over:
                self._finish()
        finally:
            self.file.try_save()
            self.file.discard_if_unplayed()
            if message := self.file.exit_message():
                click.echo(sanitize(message))

    def _advance(self) -> int | None:
        session = self.session
        while not session.state.is_over and not session.waiting:
            session.step()
        self.file.try_save()
        return session.waiting

    def _hand_over(self, seat: int) -> None:
        """When the next decision is another person's, hide any secrets while the screen is passed on."""
        last, self._seat_at_screen = self._seat_at_screen, seat
        state, name = self.session.state, self.session.game.labels.player(seat - 1)
        if last == seat or len(self.session.humans) < 2:
            return
        if last and has_secrets(state, last):
            self._show(self.views[last], [plain(f"{name} is next.", "bold")])
            self.screen.pause("Press Enter to hide your secrets. ")
        if any(each and has_secrets(state, each) for each in (last, seat)):
            self.screen.show([plain(f"Pass the screen to {name}. The others look away.", "bold")], wipe_scrollback=True)
            self.screen.discard_typeahead()
            self.screen.pause(f"Press Enter when you are {name}. ")

    def _ask(self, view: Viewpoint) -> None:
        """Prompt until a move, an undo or a new name changes what there is to show."""
        question, state, answer = view.question(), self.session.state, ""
        assert question and state.stop
        stop = state.stop.at
        is_typed = self.screen.is_interactive
        menu = whole = Menu(question.choices, is_typed and stop not in self._renumbered_stops, by_parts=is_typed)
        if question.pool and is_typed:
            menu = whole = SetMenu(question)
        self._renumbered_stops |= set() if menu.has_stable_numbers else {stop}
        shown = None
        while self.session.state is state and view is self.views[view.seat]:
            if shown is menu and not self.screen.is_live:
                self.screen.write([plain(answer)])
            else:
                self._show(
                    view, [*self._prompt_lines(view, question, menu), *[plain(answer, "bold")] * bool(answer)], menu
                )
            typed, shown, answer = self.screen.read("> "), menu, ""
            word, _, rest = typed.removeprefix("/").partition(" ")
            word = {"?": "help", "q": "quit", "exit": "quit"}.get(word.casefold(), word.casefold())
            try:
                if (
                    word in COMMANDS
                    and (not rest or word in ("save", "name"))
                    and (typed[0] == "/" or not menu.match_exactly(typed))
                ):
                    answer = self._run_command(word, rest.strip(), view, menu)
                    shown = menu if answer else None
                elif len(matches := menu.match(typed)) == 1:
                    self._move(view, matches[0])
                elif isinstance(menu, SetMenu):
                    answer = menu.refusal(typed)
                elif matches or (not typed and menu is not whole):
                    by_parts = is_typed and all(each.parts and not each.keys for each in matches)
                    menu = Menu(matches, stable_numbers=by_parts, by_parts=by_parts) if matches else whole
                    answer = "Which one? Enter goes back." if matches else ""
                else:
                    answer = f"`{typed[:40]}` is not a choice. " * bool(typed) + "Type a number or a name, or `help`."
            except RequestRefused as refusal:
                answer = str(refusal)

    def _prompt_lines(self, view: Viewpoint, question: Question, menu: Menu) -> list[Text]:
        name = self.session.game.labels.player((view.seat or 1) - 1)
        text = f"{name}: {question.text}" if len(self.session.humans) > 1 else question.text
        numbers = "".join(f"  {name} {value}" for name, value in question.numbers)
        head = Text.assemble(plain(text, "bold"), plain(numbers), (f"   or: {' '.join(COMMANDS)}", "dim"))
        if question.choices[0].action is None:
            return [head, plain(f" Press Enter to {question.choices[0].label}.")]
        advice = [plain(f" {menu.instructions}", "dim")] if isinstance(menu, SetMenu) else []
        return [head, *self.frames.menu_lines(menu), *advice]

    def _move(self, view: Viewpoint, choice: Choice) -> None:
        self.session.play(view.seat, choice.action)
        self._has_moved, self._just_undid = True, False
        self.file.try_save()

    def _run_command(self, command: str, argument: str, view: Viewpoint, menu: Menu) -> str:
        """Run a command, and return the reply to show."""
        match command:
            case "hint":
                action = self.session.hint(view.seat)
                choices = question.choices if (question := view.question()) else []
                numbers = [n for n, entry in menu.entries.items() if any(c.action == action for c in entry.choices)]
                label = next(choice.label for choice in choices if choice.action == action)
                return f"Hint: {''.join(f'[{number}] ' for number in numbers)}{label}"
            case "undo":
                self._undo(self._undoing_seat(view))
            case "name":
                self.session.rename({view.seat or 0: argument})
                self._make_views()
            case "save":
                return self._save(os.path.expanduser(argument.strip("\"'")))
            case "rules":
                self._page(map(plain, rules_for_players(self.session.game).splitlines()))
            case "story":
                self._page(map(_story_line, view.story(news=self._news_from(view))))
            case "help":
                self._page(
                    [plain(_INPUT_HELP), Text(), *(plain(f"  {name:6} {what}") for name, what in COMMANDS.items())]
                )
            case _:
                raise EOFError
        return ""

    def _undo(self, seat: int | None) -> None:
        """An undo that goes far says so first, and asks each person whom it concerns."""
        reach = self.session.undo_reach(seat)
        if reach and reach.is_far:
            self.screen.write([plain(reach.text, "bold")])
            names = [self.session.game.labels.player(other - 1) for other in reach.others]
            if not all(map(self.screen.confirm, [f"{name}, do you agree?" for name in names] or ["Go back?"])):
                raise RequestRefused("Nothing is undone.")
        self.session.undo(seat)
        self._just_undid = True

    def _undoing_seat(self, view: Viewpoint) -> int | None:
        """Whose move `undo` takes back.

        Without secrets it is the last person to move, as the screen has already passed on.
        """
        session = self.session
        if any(has_secrets(session.state, seat) for seat in session.humans):
            return view.seat
        return max(session.humans, key=lambda seat: -1 if (index := session.last_choice(seat)) is None else index)

    def _save(self, path: str) -> str:
        file = self.file
        try:
            if path and os.path.realpath(path) != os.path.realpath(file.path):
                if path not in self._copies:
                    check_can_save_to(path)
                file = self._copies.setdefault(path, SaveFile(self.session, path))
            file.save()
        except RulesError as fault:
            return f"Not saved: {fault.diagnostics[0].message}."
        return f"Saved in {file.path}"

    def _page(self, texts: Iterable[Text]) -> None:
        self.screen.page(self.frames.wrap_lines(texts, hang=6))

    def _news_from(self, view: Viewpoint) -> int | None:
        """The turn of the seat's last answer.

        None after an undo, which must not reveal cards from earlier turns again.
        """
        asked = view.last_asked()
        return None if self._just_undid else 0 if asked is None else self.session.states[asked].turns

    def _news(self, view: Viewpoint, last_turn: float = math.inf) -> list[Text]:
        since, turns = self._news_from(view), self.session.state.turns
        first = (
            turns
            if since is None
            else since
            if view.seat or not self.session.humans
            else turns - len(self.session.seats)
        )
        told = (
            turn
            for turn in view.story(news=since, first=max(first, 0))
            if turn.number <= last_turn and not view.has_just_begun(turn)
        )
        notes = [undo.describe(self.session.game) for undo in self.session.untold_undos(view.seat)]
        if not (self._has_moved or self.session.state.is_over or self.file.last_error):
            notes.append(f"Saved in {self.file.path}")
        return [*map(_story_line, told), *(plain(note, "bold") for note in [*notes, self.file.last_error] if note)]

    def _show(self, view: Viewpoint, foot: Sequence[Text], menu: Menu | None = None) -> None:
        glimpses = {} if self._just_undid else view.recently_shown_faces()
        annotated = AnnotatedScene(view.scene(), menu.markers() if menu else {}, glimpses)
        is_memory = any(card.face is None for cards in annotated.scene.cards.values() for card in cards)
        self.screen.show(self.frames.lines(annotated, view.seat, self._news(view), foot, self.screen.rows), is_memory)

    def _finish(self) -> None:
        """The last frame stays on the screen after the command has ended."""
        view = self.views[self.session.humans[0] if len(self.session.humans) == 1 else None]
        state = self.session.state
        foot, last_turn = [plain(describe_ending(state), "bold")], math.inf
        if state.unfinished:
            labels = state.game.labels
            cause = find_cause(labels, split_by_turn(labels, state.view(view.seat).observations), state.unfinished)
            # A turn that never ends is far too long to show, and the cause names its lines.
            foot, last_turn = [plain(f"{cause.text}."), *foot], cause.last_turn - (cause.last_events is not None)
        news = self._news(view, last_turn)
        self.screen.write(self.frames.lines(AnnotatedScene(view.scene()), view.seat, news, foot, self.screen.rows))


def _story_line(turn: NarratedTurn) -> Text:
    return Text.assemble((f"{turn.number:>4}. " if turn.number else "Setup: ", "dim"), plain(turn.text))
