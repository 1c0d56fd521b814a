"""Turns steps into passages. A short branch becomes part of its sentence, and a long one a list under it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import assert_never

from ..english import capitalise
from .document import Passage, as_paragraph
from .grammar import sentence
from .steps import NO_CHOICE, Step, falls_through

_LONGEST_SENTENCE = 170


def as_passages(steps: Sequence[Step]) -> tuple[Passage, ...]:
    passages: list[Passage] = []
    for is_quiet, run in groupby(steps, lambda step: step.is_quiet):
        found = [passage for step in run for passage in _passages(step)]
        passages += [Passage(f"Bookkeeping: {as_paragraph(found)}")] if is_quiet and len(found) > 1 else found
    return tuple(passages)


def led_by(lead: str, steps: Sequence[Step], joint: str = ",") -> Passage:
    """`If …, do this.`, or `If …:` over a list."""
    if not steps:
        return Passage(sentence(f"{lead}{joint} nothing happens"))
    if len(steps) <= 2 and all(each.kind in ("action", "chance", "call", "end", "stop") for each in steps):
        clauses = [each.text for each in steps]
        rest = (", and " if steps[-1].kind == "end" else ", then ").join(clauses)
        if len(steps) == 1 or len(lead) + len(rest) <= _LONGEST_SENTENCE:
            return Passage(sentence(f"{lead}{joint} {rest}"))
    details = as_passages(steps)
    if len(details) == 1 and not details[0].details:
        return Passage(f"{sentence(lead, ':')} {details[0].text}")
    return Passage(sentence(lead, ":"), details)


def _passages(step: Step) -> Iterator[Passage]:
    match step.kind:
        case "authored":
            yield Passage(step.text)
        case "action" | "chance" | "call" | "end" | "stop":
            yield Passage(sentence(step.text))
        case "test":
            yield from _test(step, "if")
        case "decision" | "pick":
            yield from _choice(step)
        case "menu":
            actions = [
                led_by("if none of these is open to you", steps) if label == NO_CHOICE else _action(label, steps)
                for label, steps in step.branches
            ]
            yield Passage(sentence(step.text, ":"), tuple(actions))
        case "loop" | "acting":
            yield led_by(step.text, step.branches[0].steps, "," if step.text.startswith("for ") else ":")
        case "endless":
            until = (
                "until you are told to stop" if stops_loop(step.branches[0].steps) else "until something ends your turn"
            )
            yield Passage(sentence(f"{step.text}, {until}", ":"), as_passages(step.branches[0].steps))
        case _:
            assert_never(step.kind)


def _action(label: str, steps: Sequence[Step]) -> Passage:
    return led_by(label, steps, ":") if steps else Passage(f"{label}: just carry on.")


def stops_loop(steps: Sequence[Step]) -> bool:
    """Whether a loop's body can stop it. What an inner loop holds stops only that."""
    inner = (each for each in steps if each.kind not in ("loop", "endless"))
    return any(each.kind == "stop" or any(stops_loop(branch.steps) for branch in each.branches) for each in inner)


def _test(step: Step, opening: str) -> Iterator[Passage]:
    (_, then), (_, otherwise) = step.branches
    yield led_by(f"{opening} {step.text}", then)
    if len(otherwise) == 1 and otherwise[0].kind == "test":
        yield from _test(otherwise[0], "otherwise, if")
    elif otherwise:
        yield led_by("otherwise", otherwise)


def _choice(step: Step) -> Iterator[Passage]:
    body = step.branches[0].steps
    passage = Passage(f"{sentence(step.text)} {step.note}".rstrip())
    for _, instead in step.branches[1:]:
        skip = [Step("end", "skip the rest of this list")] if body and falls_through(instead) else []
        fallback = led_by("if there is none", [*instead, *skip])
        passage = Passage(f"{passage.text} {fallback.text}", fallback.details)
    yield passage
    yield from as_passages(body)


def step_text(step: Step) -> str:
    """A step by itself, as a box of a flow chart has it."""
    return step.text if step.kind == "authored" else capitalise(step.text) + "?" * (step.kind == "test")
