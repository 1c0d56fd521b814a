"""The settings of a sweep: checks what is to vary, and makes a game of each."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice, product

from rulesrun.dsl.diagnostics import RulesError, whole_file_span

from ..runtime.command_line import format_option_value
from ..runtime.game import Game
from ..simulation.batches import Progress
from .errors import ReportArgumentError
from .statistics.estimates import GameSummary, OptionValue

PLAYERS = "players"
MAX_SETTINGS = 400


def expand_settings(
    game: Game, vary: Mapping[str, Iterable[OptionValue] | None], progress: Progress | None
) -> tuple[dict[str, tuple[OptionValue, ...]], dict[str, Game]]:
    """The values of each thing varied, spelt as the file has them, and the game of each setting by its name."""
    if not isinstance(vary, Mapping):
        raise TypeError(f'`vary` takes names with their values, as in {{"goal": range(1, 6)}}, not {vary!r}')
    if not 1 <= len(vary) <= 2:
        raise ReportArgumentError(f"`vary` takes one or two things, not {len(vary)}")
    asked = {_declared_name(game, name): values for name, values in vary.items()}
    if len(asked) < len(vary):
        raise ReportArgumentError(f"`vary` names {next(iter(asked))} twice")
    lists = [_values_to_try(game, name, values) for name, values in asked.items()]
    if math.prod(map(len, lists)) > MAX_SETTINGS:
        raise ReportArgumentError(f"`vary` gives more than {MAX_SETTINGS} settings; take fewer values, or larger steps")
    games: list[Game] = []
    for values in product(*lists):
        games.append(_game_with(game, dict(zip(asked, values, strict=True))))
        if progress:
            progress(len(games), math.prod(map(len, lists)))
    settings = {_setting_name({name: setting_value(each, name) for name in asked}): each for each in games}
    if len(settings) < 2:
        raise ReportArgumentError(f"`vary` gives only {next(iter(settings))}, and a sweep needs two settings or more")
    return {name: tuple(dict.fromkeys(setting_value(each, name) for each in games)) for name in asked}, settings


def choose_base(settings: Mapping[str, Game], game: Game, varied: Iterable[str]) -> str:
    """The first setting that is most like the game's own, but not for one player if others have seats to compare."""

    def unlikeness(name: str) -> tuple[bool, int]:
        setting = settings[name]
        return setting.players == 1, sum(setting_value(setting, each) != setting_value(game, each) for each in varied)

    return min(settings, key=unlikeness)


def setting_value(setting: Game | GameSummary, name: str) -> OptionValue:
    return setting.players if name == PLAYERS else setting.options[name]


def format_vary(name: str, values: Sequence[OptionValue]) -> str:
    """A name and its values in the syntax of `--vary`."""
    if isinstance(values, range) and len(values) > 2:  # It may be too long to list.
        return f"{name}={values[0]}..{values[-1]}" + f":{values.step}" * (values.step > 1)
    numbers = [value for value in values if type(value) is int]
    if len(numbers) > 2 and (step := numbers[1] - numbers[0]) > 0:  # noqa: SIM102
        if numbers == [numbers[0] + step * place for place in range(len(numbers))]:
            return f"{name}={numbers[0]}..{numbers[-1]}" + f":{step}" * (step > 1)
    return f"{name}={','.join(map(format_option_value, values))}"


def _declared_name(game: Game, name: str) -> str:
    names = [PLAYERS, *game.options]
    if declared := next((each for each in names if each.casefold() == name.casefold()), None):
        return declared
    hint = f"choose from {', '.join(names)}" if game.options else "it has no options, so only `players` can vary"
    raise game.error(whole_file_span(game.source.file), f"this game has no option called `{name}`", hint)


def _values_to_try(game: Game, name: str, values: Iterable[OptionValue] | None) -> list[OptionValue]:
    if isinstance(values, str | int):
        values = [values]
    listed = list(islice(_allowed_values(game, name) if values is None else values, MAX_SETTINGS + 1))
    if not listed:
        raise ReportArgumentError(f"`vary` gives no values for {name}")
    return listed


def _allowed_values(game: Game, name: str) -> Iterable[OptionValue]:
    if name == PLAYERS:
        return game.rules.player_counts
    option = next(each for each in game.rules.options if each.name == name)
    if isinstance(option.value, bool):
        return False, True
    if option.bounds:
        return range(option.bounds[0], option.bounds[1] + 1)
    if not option.words:
        raise ReportArgumentError(f"`vary` needs values for {name}, which has no bounds")
    return option.words


def _game_with(game: Game, setting: Mapping[str, OptionValue]) -> Game:
    players = setting.get(PLAYERS, game.players)
    if type(players) is not int:
        raise ReportArgumentError(f"`vary` needs whole numbers for players, not {players!r}")
    try:
        return game.changed(players, {name: value for name, value in setting.items() if name != PLAYERS})
    except RulesError as fault:
        told = (replace(each, message=f"with {_setting_name(setting)}: {each.message}") for each in fault.diagnostics)
        raise RulesError(told, fault.sources) from None


def _setting_name(setting: Mapping[str, OptionValue]) -> str:
    return " ".join(f"{name}={format_option_value(value)}" for name, value in setting.items())
