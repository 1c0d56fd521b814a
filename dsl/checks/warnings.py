"""Runs every check that gives warnings, and merges their findings for different numbers of players."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from .. import ir
from ..diagnostics import Diagnostic, RulesError, Span
from ..syntax.tree import Rulebook
from .acting_player import find_neighbour_in_loops, find_you_for_owner, find_you_in_loops, find_you_in_setup
from .attachments import find_misattached_owners
from .control_flow import ControlFlow, find_dead_code, find_unwinnable
from .dead_rules import DeadRule, find_dead_rules
from .deals import find_short_deals
from .dropping_out import find_acts_after_dropping_out
from .empty_actions import find_empty_actions
from .extensions import find_skipped_extension
from .findings import Finding, player_count_suffix
from .idle_swaps import find_idle_swaps
from .impossible_values import find_impossible_tests, find_misread_words
from .late_changes import find_changes_after_ending
from .lost_values import find_lost_values
from .missed_goals import find_missed_goals
from .overridden import find_overridden
from .plurals import find_misread_plurals
from .possible_values import PossibleValues
from .reachability import Reachability, find_unreachable_spaces
from .repeated_deals import find_repeated_deals
from .rule_order import find_changes_unseen_by_headings, find_tests_under_their_opposite
from .source_text import SourceText
from .starved_rules import Starvation
from .table_columns import find_misnamed_copies
from .traversal import scripts_of, statements_in
from .unused import find_unread_settings, find_unused_names
from .whole_shows import find_shows_meant_in_part

# Spaces times statements. Past this, only `check` works out where pieces can go.
_QUICK_BOARD_WORK = 200_000
_QUICK_PLAYER_COUNTS = 4


class _Report(NamedTuple):
    """The findings for one number of players. `consequences` need no warning if those spaces have one."""

    rules: ir.Rules
    findings: list[Finding]
    unreached: set[str]
    consequences: dict[Finding, set[str]]


def find_warnings(games: Sequence[ir.Rules], players: int | None, rulebook: Rulebook) -> list[Diagnostic]:
    """The warnings, each once, given the IR of a game for each of its numbers of players."""
    source = SourceText(rulebook)
    return _merge([_examine(rules, source, follow_pieces=True) for rules in games], players, say_players=True)


def find_warnings_in_use(rules: ir.Rules, rules_for: Callable[[int], ir.Rules], rulebook: Rulebook) -> list[Diagnostic]:
    """The warnings for one game as it is about to be played.

    Other numbers of players are looked at only while something seems to have no effect, as it may have one there.
    """
    source = SourceText(rulebook)
    size = len(rules.board.spaces) * sum(1 for script in scripts_of(rules) for _ in statements_in(script))
    reports = [_examine(rules, source, size <= _QUICK_BOARD_WORK)]
    others = sorted(set(rules.player_counts) - {rules.players}, reverse=True)
    for count in others[: _QUICK_PLAYER_COUNTS - 1] + others[_QUICK_PLAYER_COUNTS - 1 :][-1:]:
        dead = [{(x.at, x.message) for x in report.findings if x.is_dead_code} for report in reports]
        if not set.intersection(*dead) and not set.intersection(*(report.unreached for report in reports)):
            break
        with suppress(RulesError):
            reports.append(_examine(rules_for(count), source, size <= _QUICK_BOARD_WORK))
    files = list(rulebook.sources)
    hints = {each.at for each in rules.drawing.unused}  # They change nothing in play, and `draw` shows them in full.
    found = dict.fromkeys(each for each in _merge(reports, rules.players, say_players=False) if each.at not in hints)
    return sorted(found, key=lambda each: (files.index(each.at.file), each.at[1:]))


def _merge(reports: Sequence[_Report], players: int | None, say_players: bool) -> list[Diagnostic]:
    largest = max(reports, key=lambda report: report.rules.players)
    unreached = largest.unreached - {
        space.name for report in reports for space in report.rules.board.spaces if space.name not in report.unreached
    }
    seen: dict[tuple[Span, str], dict[int, Finding]] = {}
    for rules, findings, _, consequences in reports:
        for finding in findings:
            if not consequences.get(finding, set()) & unreached:
                # A deal falls short by another amount at each number of players, and is still one fault.
                key = finding.at, finding.message * finding.is_dead_code
                seen.setdefault(key, {}).setdefault(rules.players, finding)
    found = list(find_unreachable_spaces(largest.rules, unreached))
    for by_players in seen.values():
        count = players or min(by_players)
        first = by_players.get(count)
        if first is None:
            continue
        if len(by_players) == len(reports) and (first.is_dead_code or len(set(by_players.values())) == 1):
            found.append(first)
        elif not first.is_dead_code:
            found.append(first._replace(message=first.message + player_count_suffix([count]) * say_players))
    return [Diagnostic("warning", each.at, each.message, each.hint, each.fixes) for each in found]


def _examine(rules: ir.Rules, source: SourceText, follow_pieces: bool) -> _Report:
    flow = ControlFlow(rules)
    values = PossibleValues(rules, flow, source.adjustable)
    starvation = Starvation(values, source)
    reachability = Reachability(rules) if follow_pieces else None
    dead = find_dead_rules(rules, reachability) if reachability else {}
    findings = list(find_you_for_owner(rules, reachability, source)) if reachability else []
    for rule in (each for each in rules.rules if follow_pieces and each.name not in dead):
        finding, never_fires = starvation.find(rule)
        if finding and never_fires:
            dead[rule.name] = DeadRule(finding)
        elif finding:
            findings.append(finding)
    findings += [each.finding for each in dead.values()]
    explained = {(each.finding.at.file, each.finding.at.line) for each in dead.values()}
    findings += (x for x in _script_findings(values, starvation, source) if (x.at.file, x.at.line) not in explained)
    findings += find_misnamed_copies(rules)
    findings += find_short_deals(rules) if follow_pieces else ()
    spaces = rules.board.spaces
    consequences = {each.finding: {spaces[space].name for space in each.needs} for each in dead.values()}
    # If the only way to win is in a rule that cannot fire, that rule's warning says all that is needed.
    findings += find_unwinnable(rules, flow.reachable_in_game(()), source)
    unreached = {spaces[space].name for space in reachability.unreached()} if reachability else set()
    return _Report(rules, findings, unreached, consequences)


def _script_findings(values: PossibleValues, starvation: Starvation, source: SourceText) -> Iterator[Finding]:
    rules, flow, rulebook = values.rules, values.flow, source.rulebook
    statements = [each for script in scripts_of(rules) for each in flow.reachable_in(script)]
    yield from find_dead_code(flow, scripts_of(rules), source)
    yield from find_skipped_extension(rules, statements, source)
    yield from find_changes_after_ending(rules, source)
    yield from find_missed_goals(rules, source)
    yield from find_changes_unseen_by_headings(flow, source)
    yield from find_tests_under_their_opposite(statements, source)
    yield from find_idle_swaps(rules)
    yield from find_impossible_tests(statements, values, source)
    yield from find_misread_words(statements, values)
    yield from find_misread_plurals(rules, statements, source)
    yield from find_shows_meant_in_part(statements)
    yield from find_misattached_owners(rules, source)
    yield from find_lost_values(rules, source)
    yield from find_overridden(rules, statements, flow, source)
    yield from find_repeated_deals(values, source)
    yield from find_acts_after_dropping_out(values, starvation, source)
    yield from find_empty_actions(rules, source)
    yield from find_you_in_setup(rules, source)
    yield from find_you_in_loops(rules, statements, source)
    yield from find_neighbour_in_loops(statements, source)
    yield from find_unused_names(rules, rulebook)
    yield from find_unread_settings(rulebook)
    for hint in rules.drawing.unused:
        if source.is_own(hint.at):
            yield Finding(hint.at, hint.message, hint.hint, is_dead_code=True)
