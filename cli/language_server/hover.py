"""What to show for the word under the pointer."""

import re
from pathlib import Path

from rulesrun.dsl.resolve.names import fold_case, singular
from rulesrun.dsl.syntax import line_examples
from rulesrun.dsl.syntax.lines import SourceLine

from .glossary import BUILT_IN, ROUTES
from .names import DeclaredName, all_lines

_MAX_LINES = 15


def describe_name(name: DeclaredName, source: str, here: str) -> str:
    """The lines that declare a name, with the comments above them. `source` is the text of their file."""
    line, at = name.line, name.token.at
    comments = next(
        (count for count, comment in enumerate(reversed(line.tokens[0].comments_above)) if not comment), None
    )
    first = line.at.line - (len(line.tokens[0].comments_above) if comments is None else comments)
    last = line if name.kind == "local" else list(all_lines([line]))[-1]
    rows = [row.removeprefix(line.indent) for row in source.split("\n")[first - 1 : last.at.end_line]]
    rows[_MAX_LINES:] = ["…"] * (len(rows) > _MAX_LINES)
    return _code_block([f"# {Path(at.file).name}, line {at.line}"] * (at.file != here) + rows)


def describe_word(line: SourceLine, index: int, outermost: bool) -> str | None:
    """The meaning of a built-in name, or how a line that starts with a keyword is written."""
    token, glossary = line.tokens[index], BUILT_IN | ROUTES
    if token.kind != "WORD":
        return None
    for _, lines, _ in line_examples.BLOCKS:
        if not index and token.word in lines and (lines is line_examples.DECLARATIONS) == outermost:
            return _code_block(lines[token.word])
    return glossary.get(singular(fold_case(token.text), glossary) or "")


def _code_block(rows: list[str]) -> str:
    """Markdown in which the author's text stays text, whatever fences it holds."""
    text = "\n".join(rows)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}rules\n{text}\n{fence}"
