"""The images of one game: which its `drawing` block names, and how they join its IR."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping

from . import ir, limits
from .diagnostics import Span
from .ir.drawing import IMAGE_PREFIX, Image, Unused, is_image_path
from .named_files import NamedFileError
from .syntax.tree import Rulebook, Syntax


class ImageSet:
    """Read from the rule files' folders, or else taken from `stored`, and then no file is opened.

    `by_path` is what a saved game stores. Its keys are the paths as written, with a count where one comes again, since
    a variant's `art/doc.png` need not be its base's. So they are the same in the merged text.
    """

    def __init__(self, rulebook: Rulebook, stored: Mapping[str, str] | None) -> None:
        self.by_path: dict[str, str] = {}
        self._images: dict[str, Image] = {}
        self._pictures: dict[Span, str] = {}  # By the span of each part of a hint's line.
        self._warnings: list[Unused] = []
        seen: Counter[str] = Counter()
        for line, value in _image_hints(rulebook):
            path = value.text.strip()
            seen[path] += 1
            key = path + f"#{seen[path]}" * (seen[path] > 1)
            picture = self._add(key, path, value.at, stored)
            self._pictures |= {part.at: picture for part in line.walk()}

    def _add(self, key: str, path: str, at: Span, stored: Mapping[str, str] | None) -> str:
        """The picture for an image, or else none and a warning."""
        from .images import read_image, restore_image  # Imported late to save start-up time.

        try:
            if len(self.by_path) >= limits.IMAGES or sum(map(len, self.by_path.values())) > limits.IMAGE_BYTES:
                raise NamedFileError("is more than one game can hold", "use fewer images, or emoji for some things")
            png = read_image(path, at.file) if stored is None else restore_image(stored.get(key))
        except NamedFileError as fault:
            hint = f"{fault.hint}; until then a plain symbol stands in"
            self._warnings.append(Unused(at=at, message=f"the image `{path}` {fault.problem}", hint=hint))
            return ""
        self.by_path[key] = png
        return self._images.setdefault(png, Image(key=f"{IMAGE_PREFIX}{len(self._images) + 1}", png=png)).key

    def embed(self, drawing: ir.Drawing) -> ir.Drawing:
        """The drawing with its images. A picture whose image cannot be used becomes none."""
        hints = tuple(
            hint.model_copy(update={"value": self._pictures.get(hint.at, hint.value)}) for hint in drawing.hints
        )
        if ending := drawing.ending:
            ending = ending.model_copy(update={"picture": self._pictures.get(ending.at, ending.picture)})
        images, unused = tuple(self._images.values()), (*drawing.unused, *self._warnings)
        return drawing.model_copy(update={"hints": hints, "ending": ending, "images": images, "unused": unused})


def _image_hints(rulebook: Rulebook) -> Iterator[tuple[Syntax, Syntax]]:
    """Each hint that names an image file, and its value that does so."""
    for block in (each for each in rulebook.declarations if each.kind == "drawing"):
        for line in block.children("hints"):
            if line.kind == "hint" and line.child("name").text.casefold() in ("picture", "ending"):
                value = line.child("values").children("values")[0]
                if value.kind == "STRING" and is_image_path(value.text):
                    yield line, value
