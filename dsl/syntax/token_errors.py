"""Mistakes that show in a line's tokens alone, without asking the parser what could stand there."""

import re
import unicodedata
from collections.abc import Iterator

from .. import limits
from ..diagnostics import Fix, Span
from . import line_examples
from .lexer import Token, is_name_character

_SIGN_HINTS = {
    "!": "write `is not`, or `not`",
    "≠": "write `is not`",
    "%": "write `mod`",
    "&": "write `and`",
    ";": "a list is parted by commas, and each statement has its own line",
    "'": 'text goes in double quotes, as in "this"; `\'s` follows its word without a space',
    "`": 'text goes in double quotes, as in "this"',
    **dict.fromkeys("{}", "a block is a line that ends in `:`, then indented lines"),
    **dict.fromkeys("[]", "only round brackets are used, and a list needs none"),
}


# Where, the message, the hint, and perhaps fixes.
ErrorDetails = tuple[Span, str, str] | tuple[Span, str, str, tuple[Fix, ...]]


def explain_invalid_token(token: Token) -> ErrorDetails:
    """Why the lexer could not classify a token."""
    text, at = token.text, token.at
    if text[0] in '"“„”«»':
        return at, "this text has no closing quote", 'end it with " on the same line'
    if len(text) > limits.NAME_CHARACTERS:
        return at, f"this word is longer than the limit of {limits.NAME_CHARACTERS} letters", "shorten it"
    if text.isascii() and text.isdigit():
        return at, f"{text} is too large a number", f"the largest is {limits.LARGEST_NUMBER}"
    index = next((index for index, letter in enumerate(text) if not is_name_character(letter)), None)
    if index is None:
        return at, f"`{text}` is neither a number nor a name", "a name starts with a letter; a number has only 0 to 9"
    letter = text[index]
    at = at._replace(column=at.column + index, end_column=at.column + index + 1)
    if letter in _SIGN_HINTS:
        return at, f"`{letter}` has no meaning here", _SIGN_HINTS[letter]
    name = f"U+{ord(letter):04X} {unicodedata.name(letter, 'a control character').lower()}"
    plainer = unicodedata.normalize("NFKC", letter)
    hint = f"type `{plainer}` instead" if plainer.isascii() and plainer != letter else "delete it"
    fix = Fix.replacing(at, "" if hint == "delete it" else plainer, hint)
    return at, f"this character ({name}) can stand only in quotes or in a comment", hint, (fix,)


def find_split_tokens(tokens: list[Token], index: int) -> Iterator[ErrorDetails]:
    """Two or three tokens that touch, where the author meant one thing."""
    for start in range(max(index - 2, 0), min(index + 1, len(tokens) - 1)):
        first, second = tokens[start : start + 2]
        third = tokens[start + 2] if start + 2 < len(tokens) else None
        if first.at.end_column != second.at.column:
            continue
        at = first.at._replace(end_column=second.at.end_column)
        if first.text + second.text in ("//", "/*", "--"):
            yield at, f"`{first.text}{second.text}` does not start a comment", "write `#`"
        if first.text + second.text in ("==", "<>", "=>", "=<"):
            better = {"==": "is", "<>": "is not", "=>": ">=", "=<": "<="}[first.text + second.text]
            yield at, f"`{first.text}{second.text}` has no meaning here", f"write `{better}`"
        if third and third.at.column == second.at.end_column:
            at, text = at._replace(end_column=third.at.end_column), first.text + second.text + third.text
            if first.kind == third.kind == "NUMBER" and second.text in ".,":
                yield at, f"`{text}` is not a number here", "numbers are whole, and are written in digits only"
            if first.kind == third.kind == "WORD" and second.text == "-":
                yield at, "a name cannot have a `-` in it", f"write `{text.replace('-', '_')}`"


def find_known_phrases(tokens: list[Token]) -> Iterator[ErrorDetails]:
    """Rulebook English that the language says another way."""
    said = " ".join(token.word or (token.text if token.kind == "NUMBER" else "…") for token in tokens)
    for pattern, hint in line_examples.PHRASE_HINTS.items():
        if match := re.search(pattern, said):
            token = tokens[said.count(" ", 0, match.start(1))]
            yield token.at, f"{quote_token(token)} is not understood here", hint


def find_misordered_clauses(tokens: list[Token], index: int) -> Iterator[ErrorDetails]:
    """The parts of a description have one order, and only the last description of a line can have filters."""
    before = [token.word for token in tokens[:index]]
    token = tokens[min(index, len(tokens) - 1)]
    if token.word == "as" and "where" in before:
        yield token.at, "`as` and its name come before `where`", "write it like `a pawn as runner where …`"
    if token.word == "as" and {"most", "least"} & set(before) and "with" in before:
        yield token.at, "`as` and its name come before `with`", "write it like `a player as leader with the most …`"
    cut_short = "where" in before and token.word in ("to", "with", "wins", "otherwise")
    if index and (token.word == "where" or cut_short):
        where = token if token.word == "where" else tokens[before.index("where")]
        hint = "put its description in brackets, as in `(a pawn where it is red)`"
        yield where.at, "`where` runs to the end of the line, so it cannot stand here", hint
    if "either" in before and (ors := [each for each in tokens[before.index("either") :] if each.word == "or"])[1:]:
        yield ors[0].at, "`either` takes only one `or`", "write it like `either north, east or west`"


def quote_token(token: Token) -> str:
    """A token as a message shows it."""
    return f'`"{token.text}"`' if token.kind == "STRING" else f"`{token.text}`"
