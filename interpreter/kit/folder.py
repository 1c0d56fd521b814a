"""Writes each part as a picture of its own, with a list of them, for a virtual tabletop."""

import csv
import errno
import io
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from rulesrun.dsl.file_writing import write_new

from ..diagrams.output.text_metrics import printable
from .output.figure import Figure
from .parts.inventory import Inventory


class PartFile(NamedTuple):
    """`front` and `back` are names of pictures, without their endings."""

    kind: str
    name: str
    copies: int
    front: str
    back: str


def name_pictures(inventory: Inventory) -> tuple[dict[str, Figure], list[PartFile]]:
    """The pictures by name, and the parts that they show. A back that many share is one picture."""
    pictures: dict[str, Figure] = {}
    names: dict[int, str] = {}

    def named(figure: Figure, *words: str) -> str:
        if id(figure) not in names:
            stem = "-".join(dict.fromkeys(re.findall(r"[^\W_]+", " ".join(words).casefold())))[:50] or "part"
            stem = f"{len(pictures) + 1:02}-{stem}"
            pictures[stem], names[id(figure)] = figure, stem
        return names[id(figure)]

    def listed() -> Iterator[PartFile]:
        if inventory.board:
            board = Figure.blank(inventory.board.figure.width, inventory.board.figure.height)
            board.put(inventory.board.figure, 0, 0)
            yield PartFile("board", "board", 1, named(board, "board"), "")
        for group in inventory.groups:
            for part in group.parts:
                front = named(part.on_screen or part.front, group.noun, part.name)
                back = named(part.back, group.noun, part.name * (not group.has_secrets), "back") if part.back else ""
                yield PartFile(group.noun, part.name, part.copies, front, back)

    return pictures, [*listed()]


def list_as_csv(parts: list[PartFile], pictures: Mapping[str, Figure], ending: str) -> bytes:
    table = csv.writer(text := io.StringIO())
    table.writerow(["kind", "name", "copies", "front", "back", "width_mm", "height_mm"])
    for kind, name, copies, front, back in parts:
        size = (f"{side:.1f}" for side in (pictures[front].width, pictures[front].height))
        table.writerow([_as_text(kind), _as_text(name), copies, front + ending, back and back + ending, *size])
    return text.getvalue().encode()


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    cell = printable(cell)
    return "'" * cell.lstrip().startswith(("=", "+", "-", "@")) + cell


def check_folder(folder: str | os.PathLike[str]) -> None:
    """Files of an earlier kit would mix with the new ones, and others may be the user's own."""
    if os.path.lexists(folder) and not (os.path.isdir(folder) and not os.listdir(folder)):
        raise FileExistsError(errno.EEXIST, "it is not a new or empty folder", os.fspath(folder))


def write_folder(folder: str | os.PathLike[str], files: Mapping[str, bytes]) -> None:
    """All of the files or none."""
    check_folder(folder)
    is_new, written = not os.path.exists(folder), []
    Path(folder).mkdir(exist_ok=True)
    try:
        for name, data in files.items():
            write_new(Path(folder, name), data)
            written.append(Path(folder, name))
    except BaseException:
        for path in written:
            path.unlink()
        if is_new:
            Path(folder).rmdir()
        raise
