"""Says why a line makes no sense, in the author's words. It tries small repairs, and offers the first that works."""

from collections.abc import Iterator
from functools import lru_cache

from .. import limits
from ..diagnostics import Diagnostic, Span
from ..wording import closest, listed, quoted
from . import line_examples
from .keywords import DEEPEST, RESERVED, Stuck, read_line, stack_under
from .lexer import Token, tokens_of
from .lines import Line
from .parse_table import Stack, table
from .token_errors import Fault, odd_spellings, odd_token, out_of_order, shown, turns_of_phrase

_LONGEST_REPAIRED = 80
_KINDS = {
    "NAME": "a name",
    "NUMBER": "a number",
    "STRING": "text in double quotes",
    "ROW": "a row that starts with `|`",
}


def explain(line: Line, stack: Stack, stuck: Stuck) -> Diagnostic:
    """Why `line` cannot be read where the parser has `stack`."""
    odd = next((token for token in line.tokens if token.kind == "ODD"), None)
    fault = odd_token(odd) if odd else next(_guesses(line, stack, stuck), None) or _unexpected(line, stack, stuck)
    return Diagnostic("error", *fault)


def explain_block(line: Line) -> Diagnostic:
    """Why a line that can be read has the wrong lines under it."""
    if line.block:
        hint = f"line it up with line {line.at.line}; or end that line in `:` to open a block, or in `,` to go on"
        return Diagnostic("error", line.block[0].at, "this line is indented more than the one before", hint)
    hint = "indent the lines that belong to it; in a script, `do nothing` fills an empty block"
    return Diagnostic("error", line.at, "nothing is indented under this line", hint)


def _fits(stack: Stack, tokens: list[Token]) -> bool:
    return bool(tokens) and not isinstance(read_line(stack, tokens), Stuck)


def _guesses(line: Line, stack: Stack, stuck: Stuck) -> Iterator[Fault]:
    tokens, place = line.tokens, stuck.place
    token = tokens[min(place, len(tokens) - 1)]
    if len(stuck.stacks[0]) > DEEPEST:
        yield token.at, f"this is nested deeper than the limit of {limits.NESTING}", "name a part of it with `let`"
    yield from _misplaced(line, stack, stuck)
    if place == len(tokens) and _fits(stack, _mended(tokens, place, 0, ":")):
        yield _after(token), "a `:` is missing at the end of this line", "add one"
    yield from odd_spellings(tokens, place)
    if len(tokens) <= _LONGEST_REPAIRED:
        yield from _misspellings(tokens, stack, place, keywords=False)
        yield from turns_of_phrase(tokens)
        yield from _misspellings(tokens, stack, place, keywords=True)
        yield from _repairs(line, stack, stuck)
    yield from out_of_order(tokens, place)
    if 0 < place < len(tokens) and tokens[place - 1].word == ":" and _fits(stack, tokens[:place]):
        yield token.at, "a block cannot start on the line of its `:`", "move this to the next line, and indent it"
    if place == len(tokens) and line.opens and line.block:
        hint = "start it on this line; a line that ends in a comma goes on in the next"
        yield _after(token), "a list is missing after this `:`", hint
    if sum((each.word == "(") - (each.word == ")") for each in tokens) > 0 and place == len(tokens):
        yield _after(token), "a bracket is still open at the end of this line", "close it with `)`"


def _misplaced(line: Line, stack: Stack, stuck: Stuck) -> Iterator[Fault]:
    first = line.tokens[0]
    if first.word == "otherwise" and stuck.place == 0:
        hint = "line it up with the `if`, `choose` or `pick` just before it"
        yield first.at, "this `otherwise` belongs to nothing", hint
    if first.kind == "ROW":
        yield first.at, "this row of a picture is in no picture", "indent it under `grid:`, `hex:` or `legend:`"
    here = _block_at(stack)
    if here is line_examples.SCRIPT and first.word == "remove" and len(line.tokens) == 2:
        return
    if first.word not in here:
        for (_, lines, where), there in zip(line_examples.BLOCKS, _block_stacks(), strict=True):
            if (first.word in lines or lines is line_examples.SCRIPT) and _fits(there, line.tokens):
                yield line.at, "this line is out of place", f"it belongs {where}"
    elif here is line_examples.DECLARATIONS and _fits(_block_stacks()[2], line.tokens):
        yield line.at, "this line is out of place", f"it belongs {line_examples.BLOCKS[2][2]}"


def _misspellings(tokens: list[Token], stack: Stack, place: int, keywords: bool) -> Iterator[Fault]:
    """Words that another would mend: those that are keywords themselves, or those that are not."""
    # A misspelt keyword passes for a name, so the slip may lie well before the place where the line stuck.
    for back in (0, *range(min(place, len(tokens) - 1), 0, -1)):
        token = tokens[back]
        if (token.word in table().symbols) != keywords:
            continue
        for word in filter(None, (line_examples.HABITS.get(token.word), _keyword_like(token.word))):
            mended = _mended(tokens, back, 1, word)
            if _fits(stack, mended) and mended[back].symbol != "NAME":
                yield token.at, f"`{token.text}` is not understood here", f"did you mean `{word}`?"


def _repairs(line: Line, stack: Stack, stuck: Stuck) -> Iterator[Fault]:
    tokens, place = line.tokens, stuck.place
    if place == len(tokens):
        return
    token = tokens[place]
    if place and token.word and token.word == tokens[place - 1].word and _fits(stack, _mended(tokens, place, 1, "")):
        yield token.at, f"`{token.text}` is written twice", "delete one"
    named = token.word in RESERVED and place and (place == 1 or tokens[place - 1].word in (":", ",", "as"))
    if named and _fits(stack, _mended(tokens, place, 1, "name")):
        yield token.at, f"`{token.text}` is a reserved word, so it cannot be a name", "choose another"
    expected = [word for word, symbol in table().symbols.items() if stuck.allows(symbol)]
    missing = [word for word in expected if place and _fits(stack, _mended(tokens, place, 0, word))]
    # Any unknown verb would do for a player who `scores`.
    if len(missing) == 1 and (place, missing) != (1, ["scores"]):
        yield token.at, f"`{missing[0]}` is missing before {shown(token)}", _form_of(line, stack) or "add it"


def _unexpected(line: Line, stack: Stack, stuck: Stuck) -> Fault:
    tokens, place = line.tokens, stuck.place
    first, lines = tokens[0], _block_at(stack)
    hint = _form_of(line, stack)
    if not hint and lines and (place == 0 or lines is line_examples.SCRIPT):
        if lines is line_examples.SCRIPT and first.word in ("the", "every", "a", "nobody", "your"):
            hint = "a line that starts so ends in `wins`, `plays next`, `misses a turn`, `scores N` or `is out`"
            return line.at, "this line does not say what happens", hint
        if first.word != "otherwise":
            hint = f"a line here starts with {listed(quoted(lines), most=40)}"
            return first.at, f"a line cannot start with {shown(first)} here", hint
    wanted = [what for kind, what in _KINDS.items() if stuck.allows(kind)]
    wanted += quoted(sorted(word for word, symbol in table().symbols.items() if stuck.allows(symbol)))
    if stuck.allows("_NL"):
        wanted.insert(0, "the end of the line")
    if stuck.allows("EVERY"):
        wanted = ["a value or a description"]
    if len(wanted) <= 3 or not hint:
        hint = "; ".join(filter(None, (f"{listed(wanted)} should come here" if wanted else "", hint)))
    if place == len(tokens):
        return _after(tokens[-1]), "this line ends too soon", hint
    return tokens[place].at, f"{shown(tokens[place])} is not understood here", hint


def _after(token: Token) -> Span:
    return token.at._replace(column=token.at.end_column, end_column=token.at.end_column + 1)


def _mended(tokens: list[Token], place: int, count: int, text: str) -> list[Token]:
    return [*tokens[:place], *tokens_of(text, "", 0), *tokens[place + count :]]


@lru_cache(maxsize=4096)
def _keyword_like(word: str) -> str | None:
    keywords = [each for each in table().symbols if each.isalpha() and each != word]
    shuffled = (each for each in keywords if sorted(each) == sorted(word))
    return next(shuffled, None) or closest(word, keywords, cutoff=0.74)


def _block_at(stack: Stack) -> dict[str, list[str]]:
    """The kinds of line that can stand here."""
    return next((lines for word, lines, _ in line_examples.BLOCKS if table().after(stack, table().symbols[word])), {})


def _form_of(line: Line, stack: Stack) -> str:
    words = [token.word for token in line.tokens[:2]]
    replacing = words[0] == "replace" and words[-1] in line_examples.DECLARATIONS and words[-1] != "replace"
    examples = _block_at(stack).get(words[-1] if replacing else words[0], [])
    return f"write it like {listed(quoted('replace ' * replacing + each for each in examples))}" if examples else ""


@lru_cache(maxsize=1)
def _block_stacks() -> list[Stack]:
    """The parser's stack inside each kind of block in `forms.BLOCKS`."""
    stacks = []
    for headings in ((), ("board:",), ("setup:",), ("strategy s:", "in s:"), ('example "e":',), ("strategy s:",)):
        stack: Stack = (table().start,)
        for heading in headings:
            stack = stack_under(stack, tokens_of(heading, "", 0)) or ()
        stacks.append(stack)
    return stacks
