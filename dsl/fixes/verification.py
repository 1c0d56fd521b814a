"""Tries each proposed fix on a copy of the text, and keeps those that work. Only files with diagnostics pay for it."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..diagnostics import Diagnostic, Fix
from .proposals import SPELLING_HINT, propose_fixes
from .rows import changed_lines, fix_between

_MAX_TRIALS = 24
_MAX_CHARACTERS_READ = 400_000  # Over all trials, so that a huge file gets fewer.
_MAX_MISTAKES_ON_A_LINE = 3


class Outcome(NamedTuple):
    """What is wrong with a text, and whether it was refused as early as in parsing."""

    diagnostics: Sequence[Diagnostic]
    has_syntax_errors: bool = False


Diagnose = Callable[[str, str], Outcome]  # Takes a file's name and other text for it.


def with_verified_fixes(outcome: Outcome, sources: Mapping[str, str], diagnose: Diagnose) -> tuple[Diagnostic, ...]:
    """The same diagnostics, each with just the fixes that were seen to mend it."""
    verifier = _Verifier(outcome, sources, diagnose)
    verified: list[Diagnostic] = []
    for each in map(verifier.verify, outcome.diagnostics):
        # Lines that are all mended by one change to their heading are one mistake.
        if not (each.fixes and any(each.fixes == earlier.fixes for earlier in verified)):
            verified.append(each)
    return tuple(verified)


class _Verifier:
    def __init__(self, outcome: Outcome, sources: Mapping[str, str], diagnose: Diagnose) -> None:
        self.before, self.sources, self.diagnose = outcome, sources, diagnose
        self.trials_left = min(_MAX_TRIALS, _MAX_CHARACTERS_READ // (sum(map(len, sources.values())) + 1))

    def verify(self, diagnostic: Diagnostic) -> Diagnostic:
        if not self.trials_left or not diagnostic.at.line:
            return replace(diagnostic, fixes=())
        source = self.sources.get(diagnostic.at.file, "")
        working: dict[str, tuple[Fix, bool]] = {}
        for fix in propose_fixes(diagnostic, source, self.before.has_syntax_errors):
            if not self.trials_left:
                return replace(diagnostic, fixes=_best(working))
            if any(fix.title == other.title for other, _ in working.values()):
                continue
            file = fix.edits[0].at.file
            old = self.sources.get(file, "")
            text = fix.apply(old)
            if result := self._try(diagnostic, file, text, _MAX_MISTAKES_ON_A_LINE):
                mended, is_clean = result
                whole = fix if mended == text else fix_between(file, old, mended, f"{fix.title}, and mend the rest")
                working.setdefault(mended, (whole, is_clean))
        fixes, hint = _best(working), diagnostic.hint
        spelling = SPELLING_HINT.fullmatch(hint)
        if spelling and self.trials_left and not any(spelling[1] in fix.title for fix in fixes):
            hint = fixes[0].title if fixes else f"`{spelling[1]}` is closest, but the line would still be wrong"
        return replace(diagnostic, hint=hint, fixes=fixes)

    def _try(self, diagnostic: Diagnostic, file: str, text: str, rounds: int) -> tuple[str, bool] | None:
        """The text that mends a diagnostic and whether it brings no error to light, or None if the fix fails.

        One mistake can hide another on its line, so the fix for that one is applied too.
        """
        old = self.sources.get(file, "")
        if text == old or not self.trials_left:
            return None
        self.trials_left -= 1
        after, edited = self.diagnose(file, text), changed_lines(old, text)
        expected = Counter(each.message for each in self.before.diagnostics) - Counter([diagnostic.message])
        errors = [each for each in after.diagnostics if each.severity == "error"]
        unexpected = Counter(each.message for each in after.diagnostics) - expected
        new = [each for each in errors if each.message in unexpected]
        shift = text.count("\n") - old.count("\n") if diagnostic.at.line >= edited.start else 0
        lines = {*edited, diagnostic.at.line + shift}
        here = [each for each in new if each.at.file == file and each.at.line in lines]
        if diagnostic.message in unexpected and (here or not new):
            return None
        if here:
            further = next(propose_fixes(here[0], text, after.has_syntax_errors), None) if rounds > 1 else None
            is_other_mistake = further and here[0].at[1:3] != diagnostic.at[1:3] and further.edits[0].at.file == file
            return (
                self._try(diagnostic, file, further.apply(text), rounds - 1) if further and is_other_mistake else None
            )
        words = _changed_words(old, text)
        if any(each.at.file != file or words & _quoted_words(each.message) for each in new):
            return None
        return text, not new


def _best(working: Mapping[str, tuple[Fix, bool]]) -> tuple[Fix, ...]:
    """An error elsewhere that only some of the fixes bring to light is their doing."""
    any_is_clean = any(is_clean for _, is_clean in working.values())
    return tuple(fix for fix, is_clean in working.values() if is_clean or not any_is_clean)


def _changed_words(old: str, new: str) -> set[str]:
    before, after = (Counter(re.findall(r"\w+", text.casefold())) for text in (old, new))
    return {*(before - after), *(after - before)}


def _quoted_words(message: str) -> set[str]:
    return set(re.findall(r"\w+", " ".join(re.findall(r"`(.*?)`", message.casefold()))))
