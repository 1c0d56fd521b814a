"""The lexer: splits one line of a rule file into tokens. keywords.py decides later which words are keywords."""

import re
import unicodedata
from dataclasses import dataclass

from .. import limits
from ..diagnostics import Span

_TOKEN = re.compile(
    r"""[ \t]*(?:
        (?P<COMMENT>\#.*)
      | (?P<STRING>"[^"]*"|[“„”][^“”"]*[“”"]|"[^“”]*[“”]|«[^»]*»|»[^«]*«)
      | (?P<COMPARISON><=|>=|[<>≤≥])
      | (?P<SIGN>[-–—−]{1,2}>|(?<=[^ \t])'[sS](?!\w)|(?<=[sS])'(?!\w)|[-–—−→×:,.=+*/()|])
      | (?P<WORD>[^\x00-\x2f\x3a-\x40\[\\\]^`{|}~\x7f“„”«»≤≥–—−→×]+)
      | (?P<INVALID>["“„”«»].*|.)
    )""",
    re.VERBOSE,
)
NO_SPACE_BEFORE = frozenset({",", ":", ")", ".", "'s"})
NO_SPACE_AFTER = frozenset({"(", "."})
_SPELLINGS = {"≤": "<=", "≥": ">=", "–": "-", "—": "-", "−": "-", "→": "->", "×": "x", "'": "'s", "'S": "'s"}


@dataclass(slots=True)
class Token:
    """`kind` is WORD, NUMBER, STRING, ROW, COMPARISON or SIGN; or INVALID, for what is none of them.

    `symbol` is its terminal in the grammar, once parsed. `comments_above` holds the comments and blank lines before it,
    with their indentation, and `comment` is the one after it. `starts_continuation` says that it is the first token of
    a continuation line.
    """

    kind: str
    text: str
    at: Span
    symbol: str = ""
    comments_above: tuple[str, ...] = ()
    comment: str = ""
    starts_continuation: bool = False
    origin: str = ""  # For a ROW that was read from a sheet: which sheet and row.

    @property
    def word(self) -> str:
        """How the grammar would spell it, if it is a keyword or a sign."""
        if self.kind not in ("WORD", "SIGN"):
            return ""
        word = self.text.lower()
        return {"an": "a", "are": "is"}.get(word, word)


def tokenize_line(line: str, file: str, number: int) -> list[Token]:
    """The tokens of a line that is not a picture's row. It must hold more than a comment."""
    tokens: list[Token] = []
    for match in _TOKEN.finditer(line.rstrip(" \t")):
        kind = match.lastgroup or ""
        text = match[kind]
        if kind == "COMMENT":
            tokens[-1].comment = text
            break
        at = Span(file, number, match.start(kind) + 1, number, match.end() + 1)
        if kind == "STRING":
            text = text[1:-1]
        elif kind == "WORD":
            kind = _kind_of_word(text)
        elif kind != "INVALID":
            text = "->" if text[1:].endswith(">") else _SPELLINGS.get(text, text)
        tokens.append(Token(kind, text, at))
    return tokens


def tokenize_row(line: str, file: str, number: int) -> Token:
    """A picture's row: all that follows the bar, but for the commas that a spreadsheet leaves."""
    start = line.index("|") + 1
    text = line[start:].rstrip(" \t")
    if not text.rstrip(",").endswith((" ", "\t")):
        text = text.rstrip(",")
    text = text.replace("\t", " ")
    return Token("ROW", text, Span(file, number, start + 1, number, start + 1 + len(text)))


def has_gap(before: Token, token: Token) -> bool:
    """Whether a space goes between two tokens of a line in everyday wording, where `==` and `isn't` stay whole."""
    if token.word in NO_SPACE_BEFORE or before.word in NO_SPACE_AFTER:
        return False
    if before.at[3:] != token.at[1:3]:
        return True
    signs = before.text + token.text in ("==", "!=", "<>", "=>", "=<", "+=", "-=")
    return not (signs or token.text == "!" or "'" in (before.text, token.text))


def _kind_of_word(text: str) -> str:
    if len(text) > limits.NAME_CHARACTERS:
        return "INVALID"
    if text.isascii() and text.isdigit():
        # The lowest number is written as a minus and one more than the highest.
        return "NUMBER" if int(text) <= limits.LARGEST_NUMBER + 1 else "INVALID"
    return "WORD" if not text[0].isdigit() and (text.isascii() or all(map(is_name_character, text))) else "INVALID"


def is_name_character(letter: str) -> bool:
    """Letters, accents and digits of any script, `_`, and pictures such as ♥."""
    category = unicodedata.category(letter)
    return (category[0] in "LMN" or category == "So" or letter in "_\u200c\u200d") and letter != "\ufffd"
