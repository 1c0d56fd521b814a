"""Decides what a variant means when it declares something that its base has, with no `replace` in front."""

from typing import Literal

from ..diagnostics import Diagnostic, Edit, Fix, Note
from ..syntax.lines import SourceLine
from ..syntax.tree import Syntax
from .declarations import Declaration, area_names, folded_name
from .lists import LISTED_KINDS, listed_words


def meaning_of_restating(old: Declaration, new: Declaration) -> Literal["replace", "change"] | None:
    """What the author must have meant, or None if they may also be adding to it, or have hit on its name by chance."""
    kind = new.kind
    if kind in ("players", "limit", "option", "adjective", "noun", "attribute"):
        return "replace"
    if kind in ("counter", "pile"):
        return "replace" if _holder(old) == _holder(new) else None
    if kind in LISTED_KINDS and not new.line.block:
        # A list that repeats most of the old one is no addition to it. Nor is a range, such as `1 to 8`.
        before, after = listed_words(old), listed_words(new)
        is_range = any(node.kind == "run" for node in new.node.walk())
        repeats_most = 2 * len(before & after) > len(before)
        return "replace" if repeats_most or (not before and (is_range or kind == "pieces")) else None
    if kind == "board":
        return None if area_names(old) & area_names(new) else "change"
    if kind == "rule" and _shape(old.node.child("event")) != _shape(new.node.child("event")):
        return None
    if kind in ("setup", "turn", "rule", "procedure"):
        # A script that repeats the first line of the old one is an edited copy of it.
        return "replace" if _words(old.line.block[0]) in map(_words, new.line.block) else None
    return None


def explain_restating(old: Declaration, new: Declaration) -> Diagnostic:
    """The error for a second declaration of one thing, with a fix for each thing that it could mean."""
    start = new.line.tokens[0].at

    def prefixing(word: str, title: str) -> Fix:
        return Fix(title, (Edit(start._replace(end_column=start.column), f"{word} "),))

    hint = "put `replace` in front of this one" + (", or choose another name" if new.name else "")
    fixes = [prefixing("replace", "use this in place of the base's")]
    if old.line.at.file == start.file:
        hint, fixes = "keep one of the two", []
    elif new.kind in LISTED_KINDS and new.line.block:
        hint = "put `replace` in front of this one, or `change` to change and add rows"
        fixes.append(prefixing("change", "keep the base's other rows"))
    elif new.kind in ("setup", "turn", "strategy", *LISTED_KINDS):
        hint = "put `replace` in front of this one, or `extend` to add to the base's"
        fixes.append(prefixing("extend", "add this to the base's"))
    elif new.kind == "board":
        hint = "write `change board:` to add to it, or `replace board:`"
        fixes.insert(0, prefixing("change", "keep the rest of the base's board"))
    elif new.kind == "rule" and new.name:
        fixes.append(Fix.replacing(new.name.at, f"my_{new.name.text}", "keep both rules"))
    at, note = new.name.at if new.name else start, Note(old.line.at, "it is declared here")
    return Diagnostic("error", at, f"the game already has {new.label}", hint, tuple(fixes), (note,))


def _holder(declaration: Declaration) -> str:
    per = declaration.node.optional("per")
    return " ".join(sorted(folded_name(name) for name in per.parts if name)) if per else ""


def _shape(node: Syntax) -> list[tuple[str, str]]:
    return [(each.kind, each.text.casefold()) for each in node.walk()]


def _words(line: SourceLine) -> list[str]:
    return [token.word or token.text for token in line.tokens]
