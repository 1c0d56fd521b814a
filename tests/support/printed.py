"""Reads a PDF back, as a person with a ruler would. Lengths are in millimetres from the top left."""

from ctypes import addressof
from functools import cache, cached_property

import numpy as np
import pypdfium2
from pypdfium2 import raw
from scipy import ndimage

import rulesrun

PIXELS = 5  # In a millimetre.
MM = 25.4 / 72


class Page:
    def __init__(self, page):
        self._page = page
        self.width, self.height = (side * MM for side in page.get_size())

    @cached_property
    def lines(self):
        """In the order of painting, a letter at a time: pdfium's own reading order muddles text that is turned."""
        text, letters = self._page.get_textpage(), {}
        for index in range(text.count_chars()):
            if (owner := raw.FPDFText_GetTextObject(text, index)) and not raw.FPDFText_IsGenerated(text, index):
                letters[addressof(owner.contents)] = chr(raw.FPDFText_GetUnicode(text, index))
        lines, last = [], None
        for letter in self._page.get_objects([raw.FPDF_PAGEOBJ_TEXT]):
            a, b, _, _, x, y = letter.get_matrix().get()
            step = last and (complex(x, y) - last[1]) / last[0] / letter.get_font_size()
            if not (last and abs(complex(a, b) - last[0]) < 1e-4 and abs(step.imag) < 0.01 and 0 <= step.real < 1.15):
                lines.append("")
            lines[-1] += letters.get(addressof(letter.raw.contents), " ")
            last = complex(a, b), complex(x, y)
        return lines

    @property
    def words(self):
        return " ".join(self.lines).split()

    @property
    def text(self):
        return " ".join(self.words)

    @property
    def caption(self):
        """What the foot says is on the page."""
        return self.lines[-1].split(" · ")[-2]

    @cached_property
    def pixels(self):
        return np.array(self._page.render(PIXELS * MM).to_pil().convert("RGB"))

    @cached_property
    def ink(self):
        return self.pixels.min(axis=2) < 235

    def has_ink(self, x, y, reach=0.3):
        rows, columns = (slice(round((each - reach) * PIXELS), round((each + reach) * PIXELS) + 1) for each in (y, x))
        return self.ink[rows, columns].any()

    def patches(self, mask, least=8):
        """The centre, width and height of each connected patch that is at least so large both ways."""
        found = []
        for rows, columns in ndimage.find_objects(ndimage.label(mask)[0]):
            (top, bottom), (left, right) = ((each.start / PIXELS, each.stop / PIXELS) for each in (rows, columns))
            if min(right - left, bottom - top) >= least:
                found.append(((left + right) / 2, (top + bottom) / 2, right - left, bottom - top))
        return found

    def coloured(self, colour, within=12):
        return (abs(self.pixels.astype(int) - list(bytes.fromhex(colour[1:]))) <= within).all(axis=2)

    def ruler(self):
        """The length of the line at the bottom left."""
        foot = self.ink[round((self.height - 14) * PIXELS) :]
        return max(width for _, _, width, _ in self.patches(foot, least=2))


def read_pdf(data):
    return [Page(page) for page in pypdfium2.PdfDocument(data)]


@cache
def printed(name, players=None, **arguments):
    """The pages of a bundled game's kit."""
    return read_pdf(rulesrun.kit(rulesrun.load(name, players), **arguments).pdf)


def cut_out(pages):
    """The pages that hold the fronts of parts."""
    others = ("Parts", "Rules", "Notes", "Backs", "Board")
    return [page for page in pages if not page.caption.startswith(others)]


def words_on_parts(pages):
    return [word for page in cut_out(pages) for line in page.lines[:-2] for word in line.split()]
