"""Finds the file that a command or a variant names, and the chain of bases under a variant."""

import os
from collections.abc import Container, Mapping
from pathlib import Path

from .. import bundled, limits
from ..diagnostics import RulesError, Span, error, whole_file_span
from ..syntax import files
from ..syntax.parser import Document, read_document
from ..syntax.tree import Syntax
from ..wording import closest_match


def open_document(name: str) -> Document:
    """The file at a path, or else the bundled game of that name."""
    path = _find(name, Path(), whole_file_span(name), ())
    return read_document(files.read_text(path, str(path)), str(path))


def load_base_chain(document: Document, unsaved: Mapping[str, str]) -> list[Document]:
    """A file and all its bases, the original game first. `unsaved` has an editor's text, by real path."""
    chain = [document]
    try:
        while base := _base_reference(chain[-1]):
            chain.append(_open_base(base, chain, unsaved))
    except RulesError as fault:
        raise RulesError(fault.diagnostics, {each.file: each.text for each in chain} | fault.sources) from None
    return chain[::-1]


def _base_reference(document: Document) -> Syntax | None:
    return next((each.child("base") for each in document.declarations if each.kind == "variant"), None)


def _open_base(base: Syntax, chain: list[Document], unsaved: Mapping[str, str]) -> Document:
    path = _find(base.text.replace("\\", "/"), Path(chain[-1].file).parent, base.at, unsaved)
    seen = [os.path.realpath(each.file) for each in chain]
    if os.path.realpath(path) in seen:
        cycle = [each.file for each in chain[seen.index(os.path.realpath(path)) :]]
        message = f"a variant cannot be its own base: {' -> '.join([*cycle, cycle[0]])}"
        raise error(base.at, message, "name a file that starts with `game`, or a bundled game")
    if len(chain) > limits.VARIANT_DEPTH:
        message = f"variants are stacked deeper than the limit of {limits.VARIANT_DEPTH}"
        raise error(base.at, message, "`rulesrun show` merges a stack of them into one file")
    if not path.is_file() and os.path.realpath(path) not in unsaved:
        raise error(base.at, f"`{base.text}` is not a rule file", "name a .rules file, or a bundled game")
    file = os.path.normpath(path)
    file = file if os.path.realpath(file) == os.path.realpath(path) else str(path)
    text = unsaved.get(os.path.realpath(path))
    document = read_document(files.read_text(path, file) if text is None else text, file)
    if sum(len(each.text) for each in [*chain, document]) > limits.FILE_CHARACTERS:
        message = f"with its bases, this variant is longer than the limit of {limits.FILE_CHARACTERS:,} characters"
        raise error(base.at, message, "`rulesrun show` merges a stack of variants, and drops what they replace")
    return document


def _find(name: str, folder: Path, at: Span, unsaved: Container[str]) -> Path:
    def existing(path: Path) -> Path | None:
        return files.find_path(path) or (path if unsaved and os.path.realpath(path) in unsaved else None)

    exact = existing(folder / name) if name else None
    if exact and not exact.is_dir():
        return exact
    longer = existing(folder / f"{name}.rules")
    if longer and not at.line and name in bundled.RESERVED_NAMES:
        longer = None
    # A file called forest.rules may be a variant of the bundled "forest".
    if longer and at.line and os.path.realpath(longer) == os.path.realpath(at.file):
        longer = bundled.find(name) or longer
    if found := longer or bundled.find(name) or exact:
        return found
    wanted = Path(name)
    nearby = [str(wanted.parent / each) for each in files.list_folder(folder / wanted.parent) if ".rules" in each]
    stems = {each.removesuffix(".rules"): each for each in [*bundled.games(), *nearby]}
    close = closest_match(name.removesuffix(".rules"), stems)
    hint = f"did you mean `{stems[close]}`?" if close else "`rulesrun games` lists the bundled ones"
    raise error(at, f"no file or bundled game is called `{name}`", hint)
