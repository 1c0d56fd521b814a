"""Measures, wraps and cleans the text of a picture."""

import unicodedata
from functools import lru_cache

# Helvetica's letters in hundredths of the type size, rounded up.
_WIDTHS = {"ijl'|": 23, " !,./:;I[\\]ft": 28, '"()*-`r{}': 36, "Jcksvxyz": 50, "+<=>~FTZ": 61, "Mm%": 86, "W@…→": 100}
_WIDTH = {letter: width for letters, width in _WIDTHS.items() for letter in letters} | {"w": 73}


def printable(text: str) -> str:
    """The text on one line, without characters that no picture, or no XML file, can hold."""
    unfit = ("Cc", "Cs", "Zl", "Zp")
    spaced = text.translate({9: " ", 10: " ", 0xFFFE: "�", 0xFFFF: "�"})
    return "".join("�" if unicodedata.category(letter) in unfit else letter for letter in spaced)


def width_of(text: str, size: float, bold: bool = False) -> float:
    return sum(map(_letter, text)) * size / 100 * (1.12 if bold else 1.04)


@lru_cache(maxsize=1024)
def _letter(letter: str) -> int:
    if letter.isascii():
        return _WIDTH.get(letter, 73 if letter.isupper() else 56)
    if unicodedata.category(letter) in ("Mn", "Me", "Cf"):
        return 0
    if unicodedata.east_asian_width(letter) in "WF":
        return 120
    return 95 if unicodedata.category(letter) == "So" else 76 if letter.isupper() else 62


def wrapped(text: str, size: float, room: float, most: int = 1000, bold: bool = False) -> list[str]:
    """Lines that fit the room. A word too long for a line is broken, and what does not fit `most` lines is cut."""
    lines: list[str] = []
    for word in text.split():
        if lines and width_of(f"{lines[-1]} {word}", size, bold) <= room:
            lines[-1] += f" {word}"
            continue
        lines.append("")
        for letter in word:
            if lines[-1] and width_of(lines[-1] + letter, size, bold) > room:
                lines.append("")
            lines[-1] += letter
        if len(lines) > most:
            break
    if len(lines) > most:
        return [*lines[: most - 1], shortened(lines[most - 1] + " …", size, room, bold)]
    return lines


def shortened(text: str, size: float, room: float, bold: bool = False) -> str:
    if width_of(text, size, bold) <= room:
        return text
    kept = text[: int(room / size * 5)]
    while kept and width_of(kept + "…", size, bold) > room:
        kept = kept[:-1]
    return kept.rstrip() + "…"


def size_to_fit(text: str, size: float, room: float, bold: bool = False) -> float:
    return min(size, room / max(width_of(text, 1, bold), 0.01))
