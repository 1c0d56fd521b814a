"""A line's tokens as evenly spaced text for patterns to match, and such text as tokens with the author's spans."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ..lexer import Token, has_gap, tokenize_line
from ..lines import SourceLine

BLOCK = "..."  # In a rewrite of several lines: where the author's block goes.


def text_of(tokens: Sequence[Token]) -> str:
    """`an` and `are` become `a` and `is`. A quoted text is its token's index, so that no pattern looks inside it."""
    parts: list[str] = []
    for index, token in enumerate(tokens):
        if index and has_gap(tokens[index - 1], token):
            parts.append(" ")
        synonym = token.word if token.word in ("a", "is") else token.text
        parts.append(f'"{index}"' if token.kind == "STRING" else synonym)
    return "".join(parts)


def as_written(text: str, line: SourceLine) -> str:
    """A text as the author would type it in place of a line."""
    text = re.sub(r"\byou is\b", "you are", text)
    text = re.sub(r"\bthere is (?=(?:at least |exactly )?(?!1 )\d)", "there are ", text)
    text = re.sub(r"\ba (?=[aeio]|un)", "an ", text, flags=re.IGNORECASE)
    return re.sub(r'"(\d+)"', lambda match: f'"{line.tokens[int(match[1])].text}"', text)


def lines_of(text: str, written: SourceLine) -> list[SourceLine]:
    """The lines of a rewrite. A word that the author wrote keeps its span, and the rest have that of the whole line."""
    top: list[SourceLine] = []
    blocks = [top]
    for row in text.split("\n"):
        del blocks[(len(row) - len(row.lstrip())) // 4 + 1 :]
        line = SourceLine([] if row.strip() == BLOCK else _tokens(row, written))
        blocks[-1].append(line)
        blocks.append(line.block)
    return top


def _tokens(row: str, written: SourceLine) -> list[Token]:
    unused = [token for token in written.tokens if token.kind != "STRING"]
    tokens = []
    row = re.sub(r"`(.*)`", lambda label: '" ' + as_written(label[1], written).replace('"', "") + '"', row)
    for token in tokenize_line(row, "", 0):
        if token.kind == "STRING" and token.text.startswith(" "):  # A new label, which a rewrite puts in backquotes.
            tokens.append(Token("STRING", token.text[1:], written.at))
            continue
        if token.kind == "STRING":
            original = written.tokens[int(token.text)]
            tokens.append(Token("STRING", original.text, original.at))
            continue
        same = next((each for each in unused if (each.word or each.text) == (token.word or token.text)), None)
        if same:
            unused.remove(same)
        tokens.append(replace(token, at=same.at if same else written.at))
    # So each statement spans the author's whole line, whatever the order of its words.
    tokens[0].at = written.at
    return tokens


def indent(text: str) -> str:
    """The lines of a text, as a block."""
    return "\n".join(f"    {row}" for row in text.split("\n"))
