"""Measures, wraps and cleans the text of a picture."""

import re
import unicodedata
from functools import lru_cache

# Helvetica's letters in hundredths of the type size, rounded up.
_LETTER_GROUP_WIDTHS = {
    "ijl'|": 23,
    " !,./:;I[\\]ft": 28,
    '"()*-`r{}': 36,
    "Jcksvxyz": 50,
    "+<=>~FTZ": 61,
    "Mm%": 86,
    "W@…→": 100,
}
_LETTER_WIDTHS = {letter: width for letters, width in _LETTER_GROUP_WIDTHS.items() for letter in letters} | {"w": 73}


# Unicode's embeddings, overrides and isolates, with which a name could reverse the words around it.
DIRECTION_CONTROLS = (*range(0x202A, 0x202F), *range(0x2066, 0x206A))
_STAND_INS = {9: " ", 10: " "} | dict.fromkeys((0xFFFE, 0xFFFF, *DIRECTION_CONTROLS), "�")


def printable(text: str) -> str:
    """The text on one line, without what no picture or XML file can hold, and without text-direction overrides."""
    unfit = ("Cc", "Cs", "Zl", "Zp")
    spaced = text.translate(_STAND_INS)
    return "".join("�" if unicodedata.category(letter) in unfit else letter for letter in spaced)


def count_glyphs(text: str) -> int:
    """How many emoji some text shows as. Joined ones count once, as do a flag's letters and a skin tone."""
    separate = re.sub("\u200d.|[\ufe0e\ufe0f\u20e3\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]", "", text)
    return max(1, len(re.sub("[\U0001f1e6-\U0001f1ff]{2}", "f", separate)))


def text_width(text: str, size: float, bold: bool = False) -> float:
    return sum(map(_letter_width, text)) * size / 100 * (1.12 if bold else 1.04)


@lru_cache(maxsize=1024)
def _letter_width(letter: str) -> int:
    if letter.isascii():
        return _LETTER_WIDTHS.get(letter, 73 if letter.isupper() else 56)
    if unicodedata.category(letter) in ("Mn", "Me", "Cf"):
        return 0
    if unicodedata.east_asian_width(letter) in "WF":
        return 120
    return 95 if unicodedata.category(letter) == "So" else 76 if letter.isupper() else 62


def wrap(text: str, size: float, max_width: float, max_lines: int = 1000, bold: bool = False) -> list[str]:
    """Greedy word wrap. A word too long for a line is broken, and text beyond `max_lines` ends in an ellipsis."""
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}", size, bold) <= max_width:
            lines[-1] += f" {word}"
            continue
        lines.append("")
        for letter in word:
            if lines[-1] and text_width(lines[-1] + letter, size, bold) > max_width:
                lines.append("")
            lines[-1] += letter
        if len(lines) > max_lines:
            break
    if len(lines) > max_lines:
        return [*lines[: max_lines - 1], truncate(lines[max_lines - 1] + " …", size, max_width, bold)]
    return lines


def truncate(text: str, size: float, max_width: float, bold: bool = False) -> str:
    if text_width(text, size, bold) <= max_width:
        return text
    kept = text[: int(max_width / size * 5)]
    while kept and text_width(kept + "…", size, bold) > max_width:
        kept = kept[:-1]
    return kept.rstrip() + "…"


def fit_font_size(text: str, size: float, max_width: float, bold: bool = False) -> float:
    return min(size, max_width / max(text_width(text, 1, bold), 0.01))
