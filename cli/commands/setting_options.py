"""`--vary` and `--target`, which `sweep` and `balance` share."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain

import click

from .shared_options import Command

Varied = dict[str, Iterable[int | str] | None]
_NUMBER = r"\s*([+-]?[0-9]{1,12})\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?")


def _parse_vary(ctx: click.Context, param: click.Parameter, given: Sequence[str]) -> Varied:
    varied: Varied = {}
    for each in given:
        name, equals, values = (part.strip() for part in each.partition("="))
        if not name or (equals and not all(map(str.strip, values.split(",")))):
            raise click.BadParameter(f"write NAME=1..5, NAME=10..50:10, NAME=a,b,c or just NAME, not {each!r}")
        if name in varied:
            raise click.BadParameter(f"{name!r} is varied twice; list its values with commas between them")
        varied[name] = chain(*(_parse_values(part.strip()) for part in values.split(","))) if equals else None
    return varied


def _parse_values(text: str) -> Iterator[int | str]:
    if ".." not in text:
        return iter([int(text) if re.fullmatch(_NUMBER, text) else text])
    if not (found := _RANGE.fullmatch(text)):
        raise click.BadParameter(f"write a range of whole numbers as 1..5, or with a step as 10..50:10, not {text!r}")
    low, high, step = (int(number or 1) for number in found.groups())
    if step < 1:
        raise click.BadParameter(f"the step in {text!r} must be 1 or more")
    if low > high:
        raise click.BadParameter(f"{text!r} is empty; write the smaller number first")
    return iter(range(low, high + 1, step))


def _parse_targets(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> dict[str, float]:
    targets: dict[str, float] = {}
    for each in given:
        name, _, value = (part.strip() for part in each.partition("="))
        if name in targets:
            raise click.BadParameter(f"{name} is given twice; keep one")
        try:
            is_percent = value.endswith("%") and name not in ("turns", "minutes")
            targets[name] = float(value[:-1]) / 100 if is_percent else float(value)
        except ValueError:
            raise click.BadParameter(f"write it as turns=30, win_share=50% or edge=0, not {each!r}") from None
    return targets


def vary_option(help: str, required: bool = False) -> Callable[[Command], Command]:
    return click.option(
        "--vary", multiple=True, required=required, callback=_parse_vary, metavar="NAME=1..5", help=help
    )


def target_option(purpose: str, required: bool = False) -> Callable[[Command], Command]:
    help = f"{purpose}: turns, minutes, win_share, edge, draws, losses, unfinished or a measure. May be repeated."
    return click.option(
        "--target", multiple=True, required=required, callback=_parse_targets, metavar="NAME=VALUE", help=help
    )


def check_not_fixed(vary: Varied, options: Mapping[str, str], players: int | None) -> None:
    fixed = {name.casefold() for name in options} | ({"players"} if players is not None else set())
    if both := next((name for name in vary if name.casefold() in fixed), None):
        raise click.UsageError(f"{both!r} is both fixed and varied; leave one of them out")
