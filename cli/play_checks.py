"""The warnings that only play shows: a fault, a stall, lines that never run, a variant that changes nothing."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import Diagnostic, Fix, Note, RulesError, Span, whole_file_span
from rulesrun.dsl.rulefile import RuleFile
from rulesrun.dsl.syntax.lines import SourceLine
from rulesrun.interpreter.core.expressions import Fault
from rulesrun.interpreter.english import format_count
from rulesrun.interpreter.narration.story import why_unfinished
from rulesrun.interpreter.runtime.command_line import command_line
from rulesrun.interpreter.runtime.faults import PlayFault
from rulesrun.interpreter.runtime.game import Game
from rulesrun.interpreter.runtime.observations import OMNISCIENT
from rulesrun.interpreter.simulation.quick_games import SEED, QuickGames, begin_alike, emitting
from rulesrun.interpreter.simulation.watched_game import WatchedGame

GAMES = 300
GAMES_FOR_A_SUSPICION = 3000  # Something that is merely rare should not be called dead.
MIN_GAMES = 100  # With fewer, that something did not happen says little.
SECONDS = 3.0  # Of processor time.
_PATIENCE = 2000  # Moves of an unfinished game that are searched for a pattern.
# Declarations whose change need not show in random play.
_NOT_PLAYED = frozenset(
    {
        "title",
        "about",
        "players",
        "limit",
        "drawing",
        "strategy",
        "measure",
        "example",
        "adjective",
        "noun",
        "attribute",
    }
)


def check_by_playing(
    source: RuleFile, players: int | None, options: Mapping[str, str], static: Sequence[Diagnostic]
) -> list[Diagnostic]:
    """Warnings for a file that has no errors. `static` has its other warnings, whose causes are not named again."""
    check = _PlayCheck(source, players, options, static)
    return check.warnings() or check.faults_with_most_players()


class _PlayCheck:
    def __init__(
        self, source: RuleFile, players: int | None, options: Mapping[str, str], static: Sequence[Diagnostic]
    ) -> None:
        self.source, self.options = source, options
        self.counts = [players] if players else source.player_counts
        # A name that is never used explains no fault and no stall, only a variant that changes nothing.
        self.has_static, self.static = bool(static), [each for each in static if "never used" not in each.message]
        self.deadline = time.process_time() + SECONDS
        self.runs: list[QuickGames] = []
        self._games_by_players: dict[int, Game] = {}
        self.own_lines = source.sources[source.file].split("\n")
        self.own_declarations = [each for each in source.declarations if _mentions(each.line, source.file)]

    def warnings(self) -> list[Diagnostic]:
        fewest, *others = self.counts
        game = self._load(fewest)
        for bot in ("random", *game.strategies[:1]):
            if found := self._play(game, bot):
                return self._unless_named(found)
        is_same = not any(self._idle()) and self._may_be_like_its_base(game)
        # What is idle with the fewest players may be meant for more. Others than the most are seldom special.
        named = any(re.search(r"\bplayers\b", line) for line in self.own_lines)
        for count in others if named else others[-1:]:
            if is_same:
                more = self._load(count)
                is_same = self._own_lines_in(more) == self._own_lines_in(game) and self._may_be_like_its_base(more)
            elif any(self._idle()) and (found := self._play(self._load(count), "random")):
                return self._unless_named(found)
        for run in self.runs if any(self._idle()) else ():
            run.play_up_to(GAMES_FOR_A_SUSPICION, min(self.deadline, time.process_time() + SECONDS / 20))
        if any(run.went_wrong or run.tally.games < MIN_GAMES for run in self.runs):
            found = next(filter(None, map(self._trouble, self.runs)), None)
            return self._unless_named(found) if found else []
        if idle := self._no_choice() or list(self._idle()):
            return idle
        return [self._same_as_base(game)] if is_same and self._is_like_its_base() else []

    def faults_with_most_players(self) -> list[Diagnostic]:
        """A variant's `an opponent` or `the leader` may fit just one player when few play, and several when many do."""
        most = self.counts[-1]
        text = "\n".join(line.partition("#")[0] for line in self.own_lines)
        if self.source.base is None or not re.search(r"\b(?:opponent|other|another|else|leader)\b", text):
            return []
        if any(run.game.rules.players == most for run in self.runs):
            return []
        self.deadline = max(self.deadline, time.process_time() + SECONDS / 3)
        self.runs.append(run := QuickGames(self._load(most), "random"))
        run.job.prepare()
        run.play_up_to(GAMES, self.deadline)
        return self._unless_named(self._fault(run, run.faulted.game, run.faulted.fault)) if run.faulted else []

    def _load(self, players: int) -> Game:
        """A variant is traced, so that the lines which run are counted."""
        if players not in self._games_by_players:
            is_variant = self.source.base is not None
            self._games_by_players[players] = Game(self.source, players, self.options, trace=is_variant)
        return self._games_by_players[players]

    def _play(self, game: Game, bot: str) -> Diagnostic | None:
        self.runs.append(run := QuickGames(game, bot))
        if time.process_time() < self.deadline:
            run.job.prepare()
            run.play_up_to(GAMES, (time.process_time() + self.deadline) / 2)  # That leaves time for the next run.
        return self._trouble(run)

    # Faults and stalls

    def _trouble(self, run: QuickGames) -> Diagnostic | None:
        if run.faulted is not None:
            return self._fault(run, run.faulted.game, run.faulted.fault)
        if not (stalled := run.first_stall()):
            return None
        number, unfinished = stalled
        game = run.game.changed()  # Without the trace, as `run` tells it.
        watched = WatchedGame(game, [run.bot], SEED, number, known=unfinished, patience=_PATIENCE)
        command, deadline = run.job.replay_command(number), time.process_time() + SECONDS
        if any(time.process_time() > deadline for _ in watched.play()):
            why = why_unfinished(unfinished.stall, game.rules.turn_limit)
            message, hint = f"a game {_how(run)} is never finished: {why}", "check that the game can always end"
            return self._in_own_file(Diagnostic("warning", unfinished.stall.at, message, hint), (), command)
        cause = watched.cause(OMNISCIENT)
        if not cause.places and run.bot == "random" and game.strategies:
            return None  # Aimless play may just be slow. The strategy will show whether the game can end.
        text = cause.text[0].lower() + cause.text[1:]
        text += "" if cause.places else f" within its limit of {game.rules.turn_limit:,} turns"
        found = Diagnostic("warning", unfinished.stall.at, f"a game {_how(run)} is never finished: {text}", cause.hint)
        return self._in_own_file(replace(found, fixes=cause.fixes), cause.places, command)

    def _fault(self, run: QuickGames, number: int, fault: Fault) -> Diagnostic:
        error = run.job.replay_fault(number)
        found = error.diagnostics[0] if error else Diagnostic("error", fault.at, fault.message, fault.hint)
        found = replace(found, severity="warning", message=f"a game {_how(run)} fails: {found.message}")
        places = (found.at, *(note.at for note in found.notes))
        return self._in_own_file(found, places, run.job.replay_command(number), _last_lines(error) if error else ())

    def _in_own_file(
        self, found: Diagnostic, places: Sequence[Span], command: str, lately: Sequence[Span] = ()
    ) -> Diagnostic:
        """Move a warning to the author's line that bears most on it. The line of the base becomes a note."""
        file, at = self.source.file, places[0] if places else found.at
        own = next((each for each in places if each.file == file), None)
        if own is None:
            words = _words(f"{found.message} {self._line_at(at)}")
            declared = [each for each in self.own_declarations if each.kind not in _NOT_PLAYED]
            candidates = [
                *(each.name.at for each in declared if each.name and each.name.text.casefold() in words),
                *lately,
                *(span for each in declared for span in _spans(each.line)),
                found.at,
            ]
            own = next((each for each in candidates if each.file == file), self._title())
        notes: tuple[Note, ...] = (Note(at, "it shows here"),) if places and own not in places else ()
        notes += tuple(note for note in found.notes if note.at != own)
        fixes: tuple[Fix, ...] = tuple(fix for fix in found.fixes if all(edit.at.file == file for edit in fix.edits))
        return replace(found, at=own, hint=_with_command(found.hint, command), notes=notes, fixes=fixes)

    def _unless_named(self, found: Diagnostic) -> list[Diagnostic]:
        """A static warning names the cause of any stall, and of a fault with the same line or the same thing."""
        lines = {each[:2] for each in (found.at, *(note.at for note in found.notes))}
        words = _words(f"{found.message} {self._line_at(found.at)}")
        for each in self.static:
            its_lines = {at[:2] for at in (each.at, *(note.at for note in each.notes))}
            names = {name.casefold() for name in re.findall(r"`(\w+)`", each.message)}
            if lines & its_lines or names & words or "is never finished" in found.message:
                return []
        return [found]

    # Rules and lines that never run

    def _idle(self) -> Iterator[Diagnostic]:
        file, first = self.source.file, self.runs[0]
        played = f"in {sum(min(run.tally.games, GAMES) for run in self.runs):,} games"
        warned = {each.at[:2] for each in self.static}
        possible = set[Span]().union(*(emitting(run.game.program, "rule") for run in self.runs))
        fired = set[Span]().union(*(run.reached("rule") for run in self.runs))
        for rule in first.game.rules.rules:
            if rule.at.file == file and rule.at in possible - fired and not self._is_warned_of(rule, warned):
                command = command_line("simulate", first.game, [], "--games", GAMES, "--seed", SEED)
                hint = "check its condition, and that no earlier rule ends the turn first"
                message = f"the rule `{rule.name}` never fired {played}"
                yield Diagnostic("warning", rule.at, message, _with_command(hint, command))
        if self.source.base is None or self.static:
            return
        copied = {line.strip() for text in self.source.base.sources.values() for line in text.split("\n")}
        possible = set[Span]().union(*(emitting(run.game.program, "line") for run in self.runs))
        ran = set[Span]().union(*(run.reached("line") for run in self.runs))
        for at, opening in _first_lines_not_run(first.game.rules, ran, fired):
            lines = {self._line_at(each).strip() for each in (at, opening) if each.file == file}
            if at.file == file and at in possible and not lines <= copied:
                command = command_line("run", first.game, ["random"], "--seed", SEED, "--trace")
                hint = "check the condition that leads here, and that no earlier line ends the turn first"
                yield Diagnostic("warning", at, f"this line never ran {played}", _with_command(hint, command))

    def _no_choice(self) -> list[Diagnostic]:
        """A turn that asks for a decision, in a game where nobody ever had one to make. It explains any idle rule."""
        rules = self.runs[0].game.rules
        choice = next((each for each in rules.turn if isinstance(each, ir.Choose) and not each.at_random), None)
        if choice is None or any(run.reached("choose") for run in self.runs):
            return []
        hint = "check what it describes, and how the game is set up"
        if rules.pieces and not any(run.reached("place") or run.reached("land") for run in self.runs):
            hint = "no piece was ever put on the board: `move` them in `setup`, or draw them in the grid's picture"
        message = f"nobody had anything to choose in {sum(min(run.tally.games, GAMES) for run in self.runs):,} games"
        command = command_line("run", self.runs[0].game, ["random"], "--seed", SEED, "--trace")
        return self._unless_named(
            self._in_own_file(Diagnostic("warning", choice.at, message, hint), (choice.at,), command)
        )

    def _is_warned_of(self, rule: ir.Rule, warned: set[tuple[str, int]]) -> bool:
        return rule.at[:2] in warned or any(
            f"`{rule.name}`" in each.message or "reach" in each.message for each in self.static
        )

    # A variant that plays like its base

    def _may_be_like_its_base(self, game: Game) -> bool:
        """The quick part of the comparison, which nearly every variant fails."""
        if self.source.base is None or self.has_static or self.options or not self._changes_play():
            return False
        try:
            base = game.base
        except RulesError:  # The base is not for so many players.
            return False
        if base is None or set(game.rules.player_counts) - set(base.rules.player_counts):
            return False
        if game.options.keys() - base.options.keys():  # A new option may well be off at first.
            return False
        # Who sees what makes no difference to random play, and all the difference to people.
        return _secrecy(game.rules) == _secrecy(base.rules) and begin_alike(game, base)

    def _own_lines_in(self, game: Game) -> set[Span]:
        return {at for at in emitting(game.program, "line") if at.file == self.source.file}

    def _changes_play(self) -> bool:
        """Whether the variant adds, changes or removes a declaration that is meant to change the game."""
        assert self.source.base
        mine, theirs = (
            [each.line for each in source.declarations if each.kind not in _NOT_PLAYED]
            for source in (self.source, self.source.base)
        )
        return len(mine) != len(theirs) or any(_mentions(line, self.source.file) for line in mine)

    def _is_like_its_base(self) -> bool:
        """Compare whole runs at the fewest players. The other numbers have begun alike, and are slow to compile.

        One player alone shows nothing of ties or rivals, so then the next number is compared too.
        """
        more = self.counts[1:2] if self.counts[0] == 1 else []
        runs = chain(self.runs[:1], (QuickGames(self._load(count), "random") for count in more))
        return all(map(self._plays_like_its_base, runs))

    def _plays_like_its_base(self, run: QuickGames) -> bool:
        run.job.prepare()
        assert run.game.base
        run.play_up_to(GAMES_FOR_A_SUSPICION, min(self.deadline, time.process_time() + SECONDS / 20))
        theirs = QuickGames(run.game.base, run.bot)
        theirs.play_up_to(run.tally.games, self.deadline)
        return run.is_like(theirs)

    def _same_as_base(self, game: Game) -> Diagnostic:
        changes = (each.line for each in self.own_declarations if each.kind not in _NOT_PLAYED)
        at = next((span for line in changes for span in _spans(line) if span.file == self.source.file), self._title())
        message = f"this variant played exactly like its base in {min(self.runs[0].tally.games, GAMES)} games"
        hint = "check that what it changes is used in play, and differs from the base"
        return Diagnostic(
            "warning", at, message, _with_command(hint, command_line("compare", game, [], "--seed", SEED))
        )

    def _title(self) -> Span:
        lines = (
            Span(self.source.file, number, 1, number, len(line) + 1)
            for number, line in enumerate(self.own_lines, 1)
            if line.strip() and not line.lstrip().startswith("#")
        )
        return next(lines, whole_file_span(self.source.file))

    def _line_at(self, at: Span) -> str:
        lines = self.source.sources.get(at.file, "").split("\n")
        return lines[at.line - 1] if 0 < at.line <= len(lines) else ""


def _first_lines_not_run(rules: ir.Rules, ran: set[Span], fired: set[Span]) -> Iterator[tuple[Span, Span]]:
    """The first statement of each block that was come to and never run, and the line that opens the block."""
    blocks: list[tuple[Span, ir.Script]] = [(rules.turn_at, rules.setup), (rules.turn_at, rules.turn)]
    for node in rules.walk():
        if (isinstance(node, ir.Rule) and node.at in fired) or (
            isinstance(node, ir.Procedure) and any(each.at in ran for each in node.body)
        ):
            blocks.append((node.at, node.body))
        elif isinstance(node, ir.If) and node.at in ran:
            blocks += [(node.at, node.then), (node.at, node.otherwise)]
        elif isinstance(node, (ir.Repeat, ir.ForEach, ir.Acting)) and node.at in ran:
            blocks.append((node.at, node.body))
        elif isinstance(node, ir.Choose) and node.at in ran:  # Its `otherwise` is a safeguard, and may well be idle.
            blocks += [(offer.at, offer.body) for offer in node.offers]
    for opening, block in blocks:
        if idle := next((each.at for each in block if each.at not in ran), None):
            yield idle, opening


def _last_lines(error: PlayFault) -> list[Span]:
    """The lines that logged in the turn of a fault, the latest first."""
    sites = [error.played.program.events[each.event] for each in error.log]
    start = max((index for index, site in enumerate(sites) if site.kind == "turn"), default=0)
    return [site.at for site in reversed(sites[start:])]


def _secrecy(rules: ir.Rules) -> set[tuple[str, str]]:
    return {(each.name, each.seen_by) for each in rules.piles} | {
        (each.name, each.seen_by) for each in rules.counters if each.seen_by != "all"
    }


def _spans(line: SourceLine) -> Iterator[Span]:
    """Where a merged declaration was written: its heading, then the lines under it."""
    if len({token.at.file for token in line.tokens}) == 1:
        yield line.at
    else:
        yield from (token.at for token in line.tokens)
    for inner in line.block:
        yield from _spans(inner)


def _mentions(line: SourceLine, file: str) -> bool:
    return any(span.file == file for span in _spans(line))


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def _how(run: QuickGames) -> str:
    players, counts = run.game.players, run.game.rules.player_counts
    is_alone_by_choice = players == 1 and len(counts) > 1
    with_players = f" by {format_count(players, 'player')}" if players != min(counts) or is_alone_by_choice else ""
    return ("played at random" if run.bot == "random" else f"played with `{run.bot}`") + with_players


def _with_command(hint: str, command: str) -> str:
    return f"{hint}. To see it: {command}"
