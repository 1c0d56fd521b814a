"""Finds tests that are never true, and words that are taken for a player or a piece that they never name."""

from collections.abc import Iterator

from .. import ir
from ..wording import backquote_all, format_list
from .expressions import parts_of, split
from .findings import Finding
from .possible_values import Known, PossibleValues
from .source_text import SourceText


def find_impossible_tests(
    statements: list[ir.Statement], values: PossibleValues, source: SourceText
) -> Iterator[Finding]:
    """Only in the file itself: a variant may well take away the outcome that a line of its base tests for."""
    tests = [(rule.guard, values.on_match(rule)) for rule in values.rules.rules]
    for statement in statements:
        known = values.before.get(id(statement))
        if known is not None and isinstance(statement, ir.If):
            tests.append((statement.condition, known))
        elif known is not None and isinstance(statement, ir.Choose):
            tests += [(offer.condition, known) for offer in statement.offers]
    for whole, known in tests:
        for test in split(whole, "or"):
            if source.is_own(test.at) and (hint := _why_never(test, known, values, source)):
                yield Finding(test.at, "this test is never true", hint, is_dead_code=True)


def _why_never(test: ir.Value, known: Known, values: PossibleValues, source: SourceText) -> str:
    for part in split(test):
        if not all(known.values()):
            break
        if values.truth(part, known) is False:
            return _describe_subject(part, known, values, source)
        narrowed = values.assuming(part, True, known)
        if not all(narrowed.values()):
            return _describe_subject(part, known, values, source)
        known = narrowed
    return ""


def _describe_subject(test: ir.Value, known: Known, values: PossibleValues, source: SourceText) -> str:
    """What the first thing in a test can be. It is empty for a test of constants, such as the number of players."""
    for subject in test.walk():
        if not isinstance(subject, ir.Local | ir.Count | ir.Attribute) or not (possible := values.of(subject, known)):
            continue
        if subject.type == ir.PLAYER:
            return ""  # Often true with other seats only.
        listed = _spell(sorted(possible), subject.type, values)
        if isinstance(subject, ir.Count):
            return f"no line makes `{subject.counter}` anything but {listed}; change it somewhere, or test for that"
        said = source.text(subject.at)
        return f"here `{said}` can only be {listed}; test for that, or move this above the line that rules it out"
    return ""


def _spell(possible: list[int], type: ir.Type, values: PossibleValues) -> str:
    if type == ir.NUMBER:
        is_range = len(possible) > 2 and possible[-1] - possible[0] == len(possible) - 1
        return f"{possible[0]} to {possible[-1]}" if is_range else format_list([str(each) for each in possible])
    if type == ir.TRUTH:
        return format_list(backquote_all(("no", "yes")[each] for each in possible))
    words = [values.faces[type.of][each].word for each in possible] if type.sort == "card" else possible
    return format_list(backquote_all(values.rules.words[word] for word in words))


def find_misread_words(statements: list[ir.Statement], values: PossibleValues) -> Iterator[Finding]:
    """`the suit's number` loads when some words name seats or pieces, even if no suit does."""
    rules = values.rules
    for statement in statements:
        known = values.before.get(id(statement))
        parts = list(parts_of(statement)) if known is not None else []
        for part in parts:
            if not isinstance(part, ir.Attribute) or part.name not in ("player", "piece"):
                continue
            names = (
                [rules.colours] if part.name == "player" else [x.names for x in rules.pieces if x.name == part.type.of]
            )
            words = values.of(part.of, known or {})
            if not words or words.intersection(*names):
                continue
            listed = _spell(sorted(words), ir.WORD, values)
            hint = f"it is {listed}, and never names a {part.type.of or 'player'}"
            asked = (each for each in parts if isinstance(each, ir.Attribute) and each.of is part)
            if attribute := next(asked, None):
                hint += "; for a number, use cards such as `word+1`" * (attribute.name == "number")
                yield Finding(attribute.at, f"a word has no `{attribute.name}`", hint, is_dead_code=True)
            else:
                if part.name == "player" and rules.cards and isinstance(part.of, ir.Local):
                    hint += f"; for the cards that bear it, write `a {part.of.name} {rules.cards[0].name}`"
                yield Finding(part.at, f"this word is not a {part.type.of or 'player'}", hint, is_dead_code=True)
