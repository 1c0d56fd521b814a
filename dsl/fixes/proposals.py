"""Proposes fixes for an error from the text of its line. None is offered before `verification.py` has tried it.

Each correction here keeps the meaning that the author wrote. One that would only make the line load is left out.
"""

import re
from collections.abc import Iterator, Sequence

from ..diagnostics import Diagnostic, Edit, Fix, Span
from ..syntax import line_examples
from .missing_declarations import propose_declarations
from .rows import code_of, end_of_block, heading_above, indent_of, is_code

SPELLING_HINT = re.compile(r"did you mean `(.+)`\?")
_OWNER_HINT = re.compile(r"write `((?:your|the \w+'s) \w+)`")
_MAX_ROW = 400
_MAX_REPEATS = 20
_LISTS = "cards|die|spinner|wheel|pieces|kind"
_OPERAND = r"(?:your |the \w+'s |\w+'s )?\w+"

# A pattern for the code of a line, what to write for each match, and the title of the fix.
_CORRECTIONS = [
    (r"[;.]$", ":", "end the line with `:`"),
    (r"[.;]$", "", "leave out the last sign"),
    (r"^((?:remove|set|move|roll|spin|add|you) .*):$", r"\1", "leave out the `:`"),
    (r"\s*(?:==|(?<![<>!])=(?!.*=))\s*(?=.*:$)", " is ", "write `is`"),
    (r"\s*(?:!=|<>|≠)\s*", " is not ", "write `is not`"),
    (r"=>", ">=", "write `>=`"),
    (r"=<", "<=", "write `<=`"),
    (r"\s*%\s*", " mod ", "write `mod`"),
    (r"\s*&&?\s*", " and ", "write `and`"),
    (r"\s*\|\|\s*", " or ", "write `or`"),
    (r"(?:^|(?<=\s))(?://|--)(?=\s)", "#", "start the comment with `#`"),
    (r"(?<=\s)['`](.*)['`](?!\w)", r'"\1"', "use double quotes"),
    (r'^([^"]*"[^"]*?)(:?)$', r'\1"\2', "close the quotes"),
    (r"(?<=\w)\[(\w+)\]", r".(\1)", "name the space with a dot"),
    (r"(?<=[^\W\d])-(?=[^\W\d])", "_", "write `_` for `-`"),
    (r"(?<=\s)x(\d+)\b", r"x \1", "put a space after `x`"),
    (r"(?<=[:\s])(\d+) ?(?:-|\.\.) ?(\d+)(?=$|:)", r"\1 to \2", "write a range with `to`"),
    (r"^set (.+?) *= *", r"set \1 to ", "write `to`"),
    (r"^let (\w+) *= *", r"let \1 be ", "write `be`"),
    (rf"^({_OPERAND}) *\+= *(.+)", r"add \2 to \1", "write `add`"),
    (rf"^({_OPERAND}) *-= *(.+)", r"subtract \2 from \1", "write `subtract`"),
    (rf"^({_OPERAND}) *= *(.+)", r"set \1 to \2", "write `set`"),
    (r"^(counter \w+(?: per \w+)?)$", r"\1 = 0", "start it at 0"),
    (r"^(counter \w+)$", r"\1 per player = 0", "give each player one, starting at 0"),
    (r"\b(a|the|to|by|of|on|in|is|from|your) \1\b", r"\1", "write it once"),
    (r"^(roll|spin) (\w+) (?!as |again\b)(\w+(?:, \w+)*)$", r"\1 \2 as \3", "add `as`"),
    (r"^replace (?=(?:path|spaces|grid|hex)\b)", "", "leave out `replace`, since restating it replaces it"),
    (r"^for every ", "for each ", "write `for each`"),
    (r"^rule when ", "rule my_rule when ", "give the rule a name"),
    (r"^when ", "rule my_rule when ", "make it a rule with a name"),
    (r"^(rule \w+) (\w+) when ", r"\1_\2 when ", "make the name one word"),
    (rf"\bby ({_OPERAND}(?: [-+*/] {_OPERAND})+)", r"by (\1)", "put the sum in brackets"),
    (rf"\b({_OPERAND}) is (?!not )(\w+) or (\w+)(?=:$| and | or )", r"\1 is \2 or \1 is \3", "say each test in full"),
    (r"\bthe number of\b", "the count of", "count them"),
    (r"\bwith the (?:highest|largest)\b", "with the most", "write `with the most`"),
    (r"\bwith the (?:lowest|smallest)\b", "with the least", "write `with the least`"),
]  # fmt: skip

# The same for the first line of a declaration in a variant, wherever in that declaration the error is.
_VARIANT_CORRECTIONS = [
    (r"^(?:extend|replace) (?:the )?board:", "change board:", "keep the rest of the base's board"),
    (r"^(extend|replace|remove|change|set) the ", r"\1 ", "leave out `the`"),
    (r"^(?:change|edit|modify|update|override) (?:the )?(?!board)", "replace ", "use this in place of the base's"),
    (r"^(?:change|edit|modify|update|add to) (?:the )?(?!board)(?=.*:$)", "extend ", "add this to the base's"),
    (r"^(?:change|replace) (?:option |counter )?(\w+) (?:to|with|=) ", r"set \1 to ", "write `set`"),
    (r"^set (?:option|counter) (\w+) (?:to|=) ", r"set \1 to ", "name it alone"),
    (r"^(?:add|new) (?=\w+ \w+)", "", "just declare it"),
    (rf"^add (.+) to ((?:(?:{_LISTS}) )?\w+)$", r"extend \2: \1", "add it to the base's list"),
    (r"^(extend rule \w+) when .*:$", r"\1:", "leave out the `when`, which stays the base's"),
    (r"^extend to (\w+).*:$", r"extend \1:", "name the procedure alone"),
    (r"^(before|after|instead of) (.*:)$", r"extend turn \1 \2", "say which script it is in"),
    (r"^(extend \w+(?: \w+)?) (?:first|before):$", r"\1 at the start:", "put the lines first"),
    (r"^(?:delete|drop|disable|no) (?=\w+(?: \w+)?$)", "remove ", "write `remove`"),
]  # fmt: skip


def propose_fixes(diagnostic: Diagnostic, source: str, is_syntax_error: bool) -> Iterator[Fix]:
    """The fixes worth trying: the diagnostic's own, or else the word that its hint suggests and any others."""
    at, rows = diagnostic.at, source.split("\n")
    yield from diagnostic.fixes
    if not 0 < at.line <= len(rows) or diagnostic.fixes or diagnostic.severity == "warning":
        return
    index, is_variant = at.line - 1, re.search(r"(?im)^\s*variant\b", source) is not None
    if is_variant:
        yield from _corrections(at.file, rows, heading_above(rows, index), _VARIANT_CORRECTIONS)
    yield from _corrections(at.file, rows, index, _CORRECTIONS)
    if spelling := SPELLING_HINT.fullmatch(diagnostic.hint):
        is_quoted = rows[index][at.column - 1 : at.column] == '"' and not spelling[1].startswith('"')
        yield Fix.replacing(at, f'"{spelling[1]}"' if is_quoted else spelling[1])
        yield from _respelling_everywhere(at, rows, spelling[1])
    if is_syntax_error:
        yield from _layout_fixes(at.file, rows, index)
        if is_variant:
            yield from _heading_fixes(at.file, rows, index)
    elif owned := _OWNER_HINT.fullmatch(diagnostic.hint):
        yield Fix.replacing(at, owned[1])
    elif not spelling or len(spelling[1]) < 4:  # A short name is like many others by chance.
        yield from propose_declarations(diagnostic, rows)


def _respelling_everywhere(at: Span, rows: Sequence[str], word: str) -> Iterator[Fix]:
    """A misspelling that is repeated is reported only once."""
    wrong = re.compile(rf"\b{re.escape(rows[at.line - 1][at.column - 1 : at.end_column - 1])}\b")
    edits = tuple(
        Edit(Span(at.file, number, each.start() + 1, number, each.end() + 1), word)
        for number, row in enumerate(rows, 1)
        for each in wrong.finditer(code_of(row))
    )
    if 1 < len(edits) <= _MAX_REPEATS:
        yield Fix(f"write `{word}`", edits)


def _replacing_rows(file: str, rows: Sequence[str], start: int, stop: int, new: Sequence[str], title: str) -> Fix:
    return Fix(title, (Edit(Span(file, start + 1, 1, stop, len(rows[stop - 1]) + 1), "\n".join(new)),))


def _corrections(file: str, rows: Sequence[str], index: int, table: Sequence[tuple[str, str, str]]) -> Iterator[Fix]:
    indent, code = indent_of(rows[index]), code_of(rows[index]).strip()
    for pattern, replacement, title in table if len(code) <= _MAX_ROW else ():
        in_quotes = [range(each.start() + 1, each.end() - 1) for each in re.finditer(r'"[^"]*"', code)]
        new = code
        for match in reversed(list(re.finditer(pattern, code, re.IGNORECASE))):
            if not any(match.start() in each for each in in_quotes):
                new = new[: match.start()] + match.expand(replacement) + new[match.end() :]
        if new != code:
            at = Span(file, index + 1, len(indent) + 1, index + 1, len(indent) + len(code) + 1)
            yield Fix.replacing(at, new, title)


def _layout_fixes(file: str, rows: Sequence[str], index: int) -> Iterator[Fix]:
    row, indent = rows[index], indent_of(rows[index])
    code = code_of(row)
    split = re.fullmatch(
        r'(\s*(?:(?:if|otherwise|repeat|for|rule|turn|setup|extend)\b[^:"]*|"[^"]*"):) *([^\s#].*)', row
    )
    if split:
        yield _replacing_rows(file, rows, index, index + 1, [split[1], f"{indent}    {split[2]}"], "start a new line")
    if code.count("(") == code.count(")") + 1 and code.rstrip(":").rfind("(") > code.rfind(" "):
        end = len(code.rstrip(":"))
        yield Fix.replacing(Span(file, index + 1, end + 1, index + 1, end + 1), ")", "close the bracket")
    above = next((each for each in reversed(rows[:index]) if is_code(each)), None)
    below = next((each for each in rows[index + 1 :] if is_code(each)), "")
    if above is not None and not code_of(above).endswith((":", ",")):
        # Only where the lines on both sides agree is it clear which block the line is in.
        wanted = indent_of(above)
        if indent != wanted and (indent_of(below) == wanted or len(indent) > len(wanted)) and not code.endswith(":"):
            yield _replacing_rows(file, rows, index, index + 1, [wanted + row.lstrip()], "line it up")


def _heading_fixes(file: str, rows: Sequence[str], index: int) -> Iterator[Fix]:
    """A line of a script or of the board that stands by itself in a variant lacks only its heading."""
    first = rows[index].split()[0].lower() if is_code(rows[index]) else ""
    if heading_above(rows, index) != index or (first in line_examples.DECLARATIONS and first not in ("set", "turn")):
        return
    stop, indent = end_of_block(rows, index), indent_of(rows[index])
    inside = [f"    {row}" if row.strip() else row for row in rows[index:stop]]
    if first in line_examples.BOARD:
        yield _replacing_rows(
            file, rows, index, stop, [f"{indent}change board:", *inside], "make it a change to the board"
        )
    else:
        for script, title in (("setup", "do it once, when the game starts"), ("turn", "do it in every turn")):
            yield _replacing_rows(file, rows, index, stop, [f"{indent}extend {script}:", *inside], title)
