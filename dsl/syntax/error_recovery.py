"""Error repair: explains a syntax error by trying single-token edits, and suggesting the first that parses.

Takes a line and where its parse failed, and gives one diagnostic. If no repair or known mistake fits, the diagnostic
lists what the grammar expected.
"""

from collections.abc import Iterator
from functools import lru_cache

from .. import limits
from ..diagnostics import Diagnostic, Fix, Span
from ..wording import backquote_all, closest_match, format_list
from . import line_examples
from .keywords import MAX_STACK_DEPTH, RESERVED, ParseFailure, parse_line, stack_in_block
from .lexer import Token, tokenize_line
from .lines import SourceLine, join_spans
from .parse_table import ParserStack, parse_table
from .token_errors import (
    ErrorDetails,
    explain_invalid_token,
    find_known_phrases,
    find_misordered_clauses,
    find_split_tokens,
    quote_token,
)

_MAX_REPAIR_TOKENS = 80
_TOKEN_DESCRIPTIONS = {
    "NAME": "a name",
    "NUMBER": "a number",
    "STRING": "text in double quotes",
    "ROW": "a row that starts with `|`",
}


def explain_line(line: SourceLine, stack: ParserStack, failure: ParseFailure) -> Diagnostic:
    """Why `line` does not parse from the parser's `stack`."""
    invalid = next((token for token in line.tokens if token.kind == "INVALID"), None)
    fault = (
        explain_invalid_token(invalid)
        if invalid
        else next(_candidate_errors(line, stack, failure), None) or _unexpected(line, stack, failure)
    )
    return Diagnostic("error", *fault)


def explain_block(line: SourceLine) -> Diagnostic:
    """Why a line that parses has a block that it should not have, or lacks one."""
    if line.block:
        hint = f"line it up with line {line.at.line}; or end that line in `:` to open a block, or in `,` to go on"
        return Diagnostic("error", line.block[0].at, "this line is indented more than the one before", hint)
    hint = "indent the lines that belong to it; in a script, `do nothing` fills an empty block"
    return Diagnostic("error", line.at, "nothing is indented under this line", hint)


def _parses(stack: ParserStack, tokens: list[Token]) -> bool:
    return bool(tokens) and not isinstance(parse_line(stack, tokens), ParseFailure)


def _candidate_errors(line: SourceLine, stack: ParserStack, failure: ParseFailure) -> Iterator[ErrorDetails]:
    tokens, index = line.tokens, failure.token_index
    token = tokens[min(index, len(tokens) - 1)]
    if len(failure.stacks[0]) > MAX_STACK_DEPTH:
        yield token.at, f"this is nested deeper than the limit of {limits.NESTING}", "name a part of it with `let`"
    yield from _misplaced(line, stack, failure)
    if index == len(tokens) and _parses(stack, _replace_tokens(tokens, index, 0, ":")):
        fix = Fix.replacing(token.at._replace(column=token.at.end_column), ":", "end the line with `:`")
        yield _span_after(token), "a `:` is missing at the end of this line", "add one", (fix,)
    yield from find_split_tokens(tokens, index)
    if len(tokens) <= _MAX_REPAIR_TOKENS:
        yield from _misspellings(tokens, stack, index, keywords=False)
        yield from find_known_phrases(tokens)
        yield from _misspellings(tokens, stack, index, keywords=True)
        yield from _repairs(line, stack, failure)
    yield from find_misordered_clauses(tokens, index)
    if 0 < index < len(tokens) and tokens[index - 1].word == ":" and _parses(stack, tokens[:index]):
        yield token.at, "a block cannot start on the line of its `:`", "move this to the next line, and indent it"
    if index == len(tokens) and line.opens_block and line.block:
        hint = "start it on this line; a line that ends in a comma goes on in the next"
        yield _span_after(token), "a list is missing after this `:`", hint
    if sum((each.word == "(") - (each.word == ")") for each in tokens) > 0 and index == len(tokens):
        yield _span_after(token), "a bracket is still open at the end of this line", "close it with `)`"


def _misplaced(line: SourceLine, stack: ParserStack, failure: ParseFailure) -> Iterator[ErrorDetails]:
    first = line.tokens[0]
    if first.word == "otherwise" and failure.token_index == 0:
        hint = "line it up with the `if`, `choose` or `pick` just before it"
        yield first.at, "this `otherwise` belongs to nothing", hint
    if first.kind != "ROW" and failure.token_index == 0 and failure.allows("ROW"):
        hint = "start each row with `|`; a plain list starts on the line of its `:`, and goes on after a comma"
        yield line.at, "this is not a row of a table or a picture", hint
    if first.kind == "ROW":
        yield first.at, "this row is in no picture or table", "indent it under a line such as `grid:` or `cards ware:`"
    here = _line_examples_at(stack)
    if here is line_examples.SCRIPT and first.word == "remove" and len(line.tokens) == 2:
        return
    if first.word not in here:
        for (_, lines, where), there in zip(line_examples.BLOCKS, _block_stacks(), strict=True):
            if (first.word in lines or lines is line_examples.SCRIPT) and _parses(there, line.tokens):
                yield line.at, "this line is out of place", f"it belongs {where}"
    elif here is line_examples.DECLARATIONS and _parses(_block_stacks()[2], line.tokens):
        yield line.at, "this line is out of place", f"it belongs {line_examples.BLOCKS[2][2]}"


def _misspellings(tokens: list[Token], stack: ParserStack, index: int, keywords: bool) -> Iterator[ErrorDetails]:
    """Words that a similar keyword would repair. `keywords` picks those that are keywords already, or the rest."""
    # A misspelt keyword passes for a name, so the mistake may lie well before the token where parsing failed.
    for back in (0, *range(min(index, len(tokens) - 1), 0, -1)):
        token = tokens[back]
        if (token.word in parse_table().symbols) != keywords:
            continue
        for word in filter(None, (line_examples.KEYWORD_SYNONYMS.get(token.word), _similar_keyword(token.word))):
            repaired = _replace_tokens(tokens, back, 1, word)
            if word == "where" and _is_about_the_defined_thing(tokens, back):
                hint = "write `where`, and say `the …` for the thing being defined; or list the line under `any of:`"
                yield token.at, "`if` cannot narrow a description here", hint
            elif _parses(stack, repaired) and repaired[back].symbol != "NAME":
                yield token.at, f"`{token.text}` is not understood here", f"did you mean `{word}`?"


def _is_about_the_defined_thing(tokens: list[Token], index: int) -> bool:
    """Whether a test in `a man's target is … if it is a king` says `it`, which `where` would give another meaning."""
    is_relation = [token.word for token in tokens[:3:2]] == ["a", "'s"]
    return is_relation and tokens[index].word == "if" and any(each.word in ("it", "its") for each in tokens[index:])


def _repairs(line: SourceLine, stack: ParserStack, failure: ParseFailure) -> Iterator[ErrorDetails]:
    tokens, index = line.tokens, failure.token_index
    if index == len(tokens):
        return
    token = tokens[index]
    if (
        index
        and token.word
        and token.word == tokens[index - 1].word
        and _parses(stack, _replace_tokens(tokens, index, 1, ""))
    ):
        fix = Fix.replacing(join_spans(tokens[index - 1].at, token.at), token.text, "write it once")
        yield token.at, f"`{token.text}` is written twice", "delete one", (fix,)
    named = token.word in RESERVED and index and (index == 1 or tokens[index - 1].word in (":", ",", "as"))
    if named and _parses(stack, _replace_tokens(tokens, index, 1, "name")):
        yield token.at, f"`{token.text}` is a reserved word, so it cannot be a name", "choose another"
    expected = [word for word, symbol in parse_table().symbols.items() if failure.allows(symbol)]
    missing = [word for word in expected if index and _parses(stack, _replace_tokens(tokens, index, 0, word))]
    # Any unknown verb would do for a player who `scores`.
    if len(missing) == 1 and (index, missing) != (1, ["scores"]):
        word, before = missing[0], tokens[index - 1].at
        at = before._replace(column=before.end_column)
        fix = Fix.replacing(at, word if word in (",", ":", ")", "'s") else f" {word}", f"add `{word}`")
        message = f"`{word}` is missing before {quote_token(token)}"
        yield token.at, message, _example_hint(line, stack) or "add it", (fix,)


def _unexpected(line: SourceLine, stack: ParserStack, failure: ParseFailure) -> ErrorDetails:
    tokens, index = line.tokens, failure.token_index
    first, lines = tokens[0], _line_examples_at(stack)
    hint = _example_hint(line, stack)
    if not hint and lines and (index == 0 or lines is line_examples.SCRIPT):
        if lines is line_examples.SCRIPT and first.word in ("the", "every", "a", "nobody", "your"):
            hint = "a line that starts so ends in `wins`, `plays next`, `misses a turn`, `scores N` or `is out`"
            if any(token.word in ("chooses", "picks", "decides", "names", "calls") for token in tokens):
                hint = "for another player's decision, write `acting as the player:` with `choose …` under it"
            return line.at, "this line does not say what happens", hint
        if first.word != "otherwise":
            hint = f"a line here starts with {format_list(backquote_all(lines), most=40)}"
            return first.at, f"a line cannot start with {quote_token(first)} here", hint
    wanted = [what for kind, what in _TOKEN_DESCRIPTIONS.items() if failure.allows(kind)]
    wanted += backquote_all(sorted(word for word, symbol in parse_table().symbols.items() if failure.allows(symbol)))
    if failure.allows("_NL"):
        wanted.insert(0, "the end of the line")
    if failure.allows("EVERY"):
        wanted = ["a value or a description"]
    if len(wanted) <= 3 or not hint:
        hint = "; ".join(filter(None, (f"{format_list(wanted)} should come here" if wanted else "", hint)))
    if index == len(tokens):
        return _span_after(tokens[-1]), "this line ends too soon", hint
    if index == len(tokens) - 1 and tokens[index].word == ":" and line.block:
        hint = hint.removeprefix("a name should come here; ")  # Almost any word parses as the start of a longer name.
        return tokens[index].at, "something is missing or misplaced before this `:`", hint
    return tokens[index].at, f"{quote_token(tokens[index])} is not understood here", hint


def _span_after(token: Token) -> Span:
    return token.at._replace(column=token.at.end_column, end_column=token.at.end_column + 1)


def _replace_tokens(tokens: list[Token], index: int, count: int, text: str) -> list[Token]:
    return [*tokens[:index], *tokenize_line(text, "", 0), *tokens[index + count :]]


@lru_cache(maxsize=4096)
def _similar_keyword(word: str) -> str | None:
    keywords = [each for each in parse_table().symbols if each.isalpha() and each != word]
    shuffled = (each for each in keywords if sorted(each) == sorted(word))
    return next(shuffled, None) or closest_match(word, keywords, cutoff=0.74)


def _line_examples_at(stack: ParserStack) -> dict[str, list[str]]:
    """The kinds of line that can stand here."""
    return next(
        (lines for word, lines, _ in line_examples.BLOCKS if parse_table().feed(stack, parse_table().symbols[word])), {}
    )


def _example_hint(line: SourceLine, stack: ParserStack) -> str:
    words = [token.word for token in line.tokens[:2]]
    replacing = words[0] == "replace" and words[-1] in line_examples.DECLARATIONS and words[-1] != "replace"
    examples = _line_examples_at(stack).get(words[-1] if replacing else words[0], [])
    return (
        f"write it like {format_list(backquote_all('replace ' * replacing + each for each in examples))}"
        if examples
        else ""
    )


@lru_cache(maxsize=1)
def _block_stacks() -> list[ParserStack]:
    """The parser's stack inside each kind of block in `line_examples.BLOCKS`."""
    stacks = []
    for headings in ((), ("board:",), ("setup:",), ("strategy s:", "in s:"), ('example "e":',), ("strategy s:",)):
        stack: ParserStack = (parse_table().start,)
        for heading in headings:
            stack = stack_in_block(stack, tokenize_line(heading, "", 0)) or ()
        stacks.append(stack)
    return stacks
