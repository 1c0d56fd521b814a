"""Traces a diagnostic in a base to the line of the variant that causes it, and moves the message there.

Before play, the cause is found by delta debugging: it is the line without which the diagnostic goes away. An error in
play cannot be had again without its game, so there the cause is the change that shares most names with the faulty line.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from ..diagnostics import Diagnostic, Edit, Fix, Note, Span
from ..syntax.lines import SourceLine, parse_outline
from ..variants.declarations import Declaration
from .rows import end_of_block

_MAX_TRIALS = 16
_MAX_NOTES = 3
_HARMLESS = ("variant", "about", "example", "drawing")
_COMMON_WORDS = frozenset(
    "a an the is to of as on in if it its for when rule with from by and or not no you your every each x".split()  # noqa: SIM905
)
_SEAT_WORDS = frozenset({"owner", "player", "players", "opponent", "yours", "your"})

Diagnose = Callable[[str], Sequence[Diagnostic]]  # Takes other text for the variant.


def blame_variant(
    inherited: Sequence[Diagnostic],
    file: str,
    source: str,
    declarations: Sequence[Declaration],
    diagnose: Diagnose,
) -> list[Diagnostic]:
    """Diagnostics in the variant `file`, in place of some that lie in a base which has none of them by itself."""
    search = _Search(file, source, diagnose)
    by_cause: dict[tuple[Span, str], list[Diagnostic]] = {}
    for each in inherited:
        # Errors with one cause are told once. Warnings with one cause are each about something else.
        by_cause.setdefault((search.cause_of(each), each.message * (each.severity == "warning")), []).append(each)
    return [_moved(found, cause, source, declarations) for (cause, _), found in by_cause.items()]


def blame_variant_in_play(
    fault: Diagnostic, file: str, sources: Mapping[str, str], declarations: Sequence[Declaration], is_base_sound: bool
) -> Diagnostic:
    """A fault that arose in a line of a base, moved to the variant's line that most likely led to it.

    Unless the base is known to play without faults, it takes a name that both lines share to move the message.
    """
    title, changes = _changes(file, sources[file])
    script = _declaration_at(fault.at, declarations)
    if not changes or script is None:
        return fault
    row = sources[fault.at.file].split("\n")[fault.at.line - 1]
    near = _names(f"{fault.message} {row}")
    around = _names_in(script.line)
    if script.kind == "procedure":
        around = around.union(*(names for each in declarations if script.key[1] in (names := _names_in(each.line))))

    def closeness(change: SourceLine) -> int:
        names = _changed_names(change)
        return 3 * len(names & near) + len(names & around) + 2 * ("players" in names and bool(near & _SEAT_WORDS))

    cause = max(changes, key=closeness)
    if not is_base_sound and not _changed_names(cause) & near:
        return fault
    is_clear = closeness(cause) > 0 or len(changes) == 1
    note = Note(fault.at, "play stopped in this line of the base")
    return replace(fault, at=cause.at if is_clear else title, notes=(note, *fault.notes), fixes=())


class _Search:
    def __init__(self, file: str, source: str, diagnose: Diagnose) -> None:
        self.rows, self.diagnose = source.split("\n"), diagnose
        self.title, self.changes = _changes(file, source)
        self.without: dict[int, Sequence[Diagnostic]] = {}

    def cause_of(self, diagnostic: Diagnostic) -> Span:
        """The line to blame, which is one inside `change board` if that line alone does it."""
        change = self._cause_among(self.changes, diagnostic)
        if change is None:
            return self.title
        is_board = "board" in (token.word for token in change.tokens[:2]) and change.tokens[0].word != "replace"
        return ((self._cause_among(change.block, diagnostic) if is_board else None) or change).at

    def _cause_among(self, lines: Sequence[SourceLine], diagnostic: Diagnostic) -> SourceLine | None:
        if len(lines) == 1:
            return lines[0]
        names = _names(diagnostic.message)
        likeliest = sorted(lines, key=lambda line: -len(_changed_names(line) & names))
        masking = None
        for line in likeliest:
            if line.at.line not in self.without and len(self.without) < _MAX_TRIALS:
                start, stop = line.at.line - 1, end_of_block(self.rows, line.at.line - 1)
                text = "\n".join([*self.rows[:start], *[""] * (stop - start), *self.rows[stop:]])
                self.without[line.at.line] = self.diagnose(text)
            left = self.without.get(line.at.line)
            if left is not None and not any(each.at == diagnostic.at for each in left):
                # An error that leaving the line out causes in the variant may only be hiding the diagnostic.
                if not any(each.severity == "error" and each.at.file == line.at.file for each in left):
                    return line
                masking = masking or line
        return masking or next((line for line in likeliest if _changed_names(line) & names), None)


def _moved(found: Sequence[Diagnostic], cause: Span, source: str, declarations: Sequence[Declaration]) -> Diagnostic:
    first = found[0]
    if first.severity == "warning":
        note = Note(first.at, "this is the line of the base")
        return replace(first, at=cause, message=f"with this line, {first.message}", fixes=(), notes=(note,))
    broken = {each.label: each for fault in found if (each := _declaration_at(fault.at, declarations))}
    notes = [Note(each.at, each.message) for each in found[:_MAX_NOTES]]
    notes[0] = Note(first.at, "this is the line that breaks")
    more = f" (and {len(found) - 1} more)" if len(found) > 1 else ""
    labels = list(broken)[:_MAX_NOTES]
    hint = f"change {' and '.join(labels)} to suit" if labels else first.hint
    removable = [each.name.text for each in broken.values() if each.kind == "rule" and each.name]
    fixes = []
    if removable and len(removable) == len(broken) and not source.split("\n")[cause.line - 1][:1].isspace():
        lines = "".join(f"remove rule {name}\n" for name in removable)
        fixes.append(
            Fix("leave out what needs it, by adding", (Edit(Span(cause.file, cause.line, 1, cause.line, 1), lines),))
        )
    message = f"this breaks the base: {first.message}{more}"
    return Diagnostic("error", cause, message, hint, tuple(fixes), tuple(notes))


def _changes(file: str, source: str) -> tuple[Span, list[SourceLine]]:
    """Where a variant's title is, and those of its outermost lines that can change how the base plays."""
    lines, _ = parse_outline(source, file)
    title = next((line.at for line in lines if line.tokens[0].word == "variant"), lines[0].at)
    return title, [line for line in lines if line.tokens[0].word not in _HARMLESS]


def _lines_in(line: SourceLine) -> Iterator[SourceLine]:
    yield line
    for inner in line.block:
        yield from _lines_in(inner)


def _declaration_at(at: Span, declarations: Sequence[Declaration]) -> Declaration | None:
    def holds(line: SourceLine) -> bool:
        return line.at.file == at.file and line.at.line <= at.line <= line.at.end_line

    return next((each for each in declarations if any(map(holds, _lines_in(each.line)))), None)


def _names(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d]\w*", text.casefold())) - _COMMON_WORDS


def _names_in(line: SourceLine) -> set[str]:
    return _names(" ".join(token.text for each in _lines_in(line) for token in each.tokens if token.kind != "STRING"))


def _changed_names(change: SourceLine) -> set[str]:
    """The names in a change, without the word that says how it is made."""
    return _names_in(change) - {"replace", "extend", "remove", "change", "set"}
