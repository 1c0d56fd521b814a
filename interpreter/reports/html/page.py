"""Fills the report's Jinja template. All text is escaped, and the pictures are inlined."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ...diagrams.drawing import rules_with_all_routes
from ...diagrams.output.text_metrics import printable
from ...diagrams.variant_changes import diff_variant
from ...english import capitalise, format_count, without_underscores
from ...runtime.command_line import format_option_value
from ...runtime.game import Game
from ..prose import numbers, rows
from ..prose.findings import (
    ReportFinding,
    choices_finding,
    fairness_finding,
    length_finding,
    pieces_finding,
    sensible_play,
    stalls_finding,
)
from ..prose.minutes import describe_pace
from ..prose.own_measures import describe_measure, measure_label
from ..prose.players import describe_lineup
from ..prose.playing_on import actions_finding, lead_finding
from ..prose.skill_finding import describe_bot, skill_finding
from ..statistics.estimates import Method
from ..statistics.game_profile import GameProfile
from ..statistics.playing_on import PlayedOn
from .pictures import ReportPictures


def render_page(
    verdict: str,
    method: Method,
    findings: Sequence[ReportFinding],
    profile: GameProfile,
    base: GameProfile | None,
    games: Sequence[Game],
    played_on: Sequence[PlayedOn],
) -> str:
    """`games` are the base, if there is one, and then the game reported on."""
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters.update(
        spoken=without_underscores, capitalised=capitalise, spelt=format_option_value, percent=numbers.format_percent
    )
    game = games[-1]
    profiles = [base, profile] if base else [profile]
    sides = [each.side for each in profiles]
    sensible = [each.practised.side for each in profiles if each.practised and each.practised.side]
    return environment.get_template("report.html").render(
        verdict=verdict,
        method=method,
        game=profile,
        base=base,
        profiles=profiles,
        rules=game.rules,
        by_topic={finding.topic: finding for finding in findings},
        changes=diff_variant(rules_with_all_routes(game), rules_with_all_routes(games[0])).sentences if base else (),
        outcomes=[row for row in rows.outcome_rows(sides) if not row.never_happens],
        sensible_outcomes=[row for row in rows.outcome_rows(sensible) if not row.never_happens]
        if len(sensible) > 1
        else [],
        sensible_play=sensible_play,
        played_on=played_on[-1] if played_on else None,
        base_played_on=played_on[0] if len(played_on) > 1 else None,
        actions_finding=actions_finding,
        lead_finding=lead_finding,
        action_rows=rows.action_rows,
        describe_lineup=describe_lineup,
        describe_measure=describe_measure,
        measure_label=measure_label,
        describe_pace=describe_pace,
        firings=list(rows.rule_rows(sides)),
        pictures=ReportPictures(profile, base, games),
        findings=findings,
        fairness_finding=fairness_finding,
        length_finding=length_finding,
        choices_finding=choices_finding,
        pieces_finding=pieces_finding,
        stalls_finding=stalls_finding,
        skill_finding=skill_finding,
        many=format_count,
        numbers=numbers,
        describe_bot=describe_bot,
        file_name=lambda file: Path(file).name,
    )
