"""Mutation fuzzing: makes small mistakes in a rule file, and checks that the result plays or gets a located error."""

import re
from itertools import islice

from rulesrun.cli.output.messages import render_diagnostics
from rulesrun.dsl.diagnostics import RulesError
from rulesrun.dsl.rulefile import RuleFile
from rulesrun.dsl.syntax.formatter import format_text
from rulesrun.interpreter.runtime.game import Game
from support.games import states
from support.trees import ir_without_spans


def _misspell(word, random):
    place = random.randrange(len(word))
    return word[:place] + random.choice(["", "e", "s", word[place] * 2]) + word[place + 1 :]


def mutate_text(text, random):
    """The text with one word dropped, swapped, misspelt or borrowed, or one line cut, moved or re-indented."""
    lines = text.split("\n")
    filled = [place for place, line in enumerate(lines) if line.strip() and not line.lstrip().startswith("#")]
    if not filled:
        return text
    row = random.choice(filled)
    bits = re.split(r"(\w+|[^\w\s])", lines[row])
    if len(bits) == 1:
        return text
    one, other = random.randrange(1, len(bits), 2), random.randrange(1, len(bits), 2)
    match random.choice(["drop", "swap", "misspell", "borrow", "borrow", "number", "cut", "delete", "indent", "copy"]):
        case "drop":
            bits[one] = ""
        case "swap":
            bits[one], bits[other] = bits[other], bits[one]
        case "misspell":
            bits[one] = _misspell(bits[one], random)
        case "borrow":
            bits[one] = random.choice(re.findall(r"\w+", text) or ["a"])
        case "number":
            bits[one] = random.choice(["0", "1", "2", "-1", "99", "5000", "2147483647"])
        case "cut":
            bits = bits[:one]
        case "delete":
            bits = []
        case "indent":
            bits[0] = " " * random.choice([0, 2, 4, 8, 12])
        case "copy":
            bits.append("\n" + bits[0] + lines[random.choice(filled)].lstrip())
    lines[row] = "".join(bits)
    return "\n".join(lines)


def assert_located(diagnostics, sources):
    assert diagnostics
    for each in diagnostics:
        assert each.message and each.hint, each
        if each.at.line:
            line = sources[each.at.file].split("\n")[each.at.line - 1]
            assert 1 <= each.at.column <= len(line) + 1, each
    assert "\x1b" not in render_diagnostics(diagnostics, sources)


def read_if_valid(text, file):
    """The rule file if it has no errors, else None. Whatever is said about it must point into its text."""
    try:
        read = RuleFile.from_text(text, file)
    except RulesError as fault:
        assert_located(fault.diagnostics, fault.sources)
        return None
    tidy = format_text(text, file)
    assert format_text(tidy, file) == tidy
    if found := read.check():
        assert_located(found, read.sources)
    if any(each.severity == "error" for each in found):
        return None
    same = RuleFile.from_text(read.text if read.base else tidy, file)
    assert ir_without_spans(same.rules()) == ir_without_spans(read.rules())
    return read


def outcome(text, file, steps=60):
    """Whether a text is refused with a located error, or loads and plays."""
    source = read_if_valid(text, file)
    if source is None:
        return "refused"
    try:
        for state in islice(states(Game(source)), steps):
            assert state.is_over or state.actions()
    except RulesError as fault:
        assert_located(fault.diagnostics, fault.sources)
        return "refused"
    return "played"
