"""The TextMate grammar and the Pygments lexer agree with the Lark grammar."""

import json
import re

import pytest
from pygments.token import Comment, Error, Keyword, Name, Number, String

from rulesrun.cli.editors.pygments_lexer import GRAMMAR, RulesLexer
from rulesrun.cli.language_server.names import all_lines
from rulesrun.dsl import bundled
from rulesrun.dsl.syntax.parse_table import parse_table
from rulesrun.dsl.syntax.parser import read_document


def test_the_textmate_grammar_has_exactly_the_keywords():
    patterns = [each["match"] for each in json.loads(GRAMMAR.read_bytes())["patterns"]]
    words = {word for each in patterns for words in re.findall(r"\(\?:([a-z|]+)\)", each) for word in words.split("|")}
    assert words == {word for word in parse_table().symbols if word.isalpha()} | {"an", "are"}


@pytest.mark.parametrize("name", bundled.games())
def test_what_the_parser_sees_is_coloured(name):
    text = bundled.games()[name].read_text(encoding="utf-8")
    lexed = list(RulesLexer().get_tokens_unprocessed(text))
    assert "".join(value for _, _, value in lexed) == text
    colours = [colour for _, colour, value in lexed for _ in value]
    starts = [0, *(each.end() for each in re.finditer("\n", text))]
    assert Error not in colours
    for line in all_lines(read_document(text, name).lines):
        for token in line.tokens:
            colour = colours[starts[token.at.line - 1] + token.at.column - 1]
            if token.kind in ("STRING", "ROW", "NUMBER"):
                assert colour in (Number if token.kind == "NUMBER" else String), token
            elif token.kind == "WORD" and token.symbol != "NAME" and token.word != "turn":
                assert colour in Keyword or colour in Name.Builtin, token


def test_a_statement_word_is_a_name_inside_a_line():
    lexed = [(colour, value.strip()) for colour, value in RulesLexer().get_tokens('Move "#" to move2, move # if')]
    assert [each for each in lexed if each[1] not in ("", ",")] == [
        (Keyword, "Move"),
        (String.Double, '"#"'),
        (Keyword.Pseudo, "to"),
        (Name, "move2"),
        (Name, "move"),
        (Comment.Single, "# if"),
    ]


def test_the_extension_names_files_that_exist():
    manifest = json.loads(GRAMMAR.with_name("package.json").read_bytes())
    (language,), (grammar,) = manifest["contributes"]["languages"], manifest["contributes"]["grammars"]
    assert grammar["scopeName"] == json.loads(GRAMMAR.with_name(grammar["path"]).read_bytes())["scopeName"]
    assert json.loads(GRAMMAR.with_name(language["configuration"]).read_bytes())["comments"] == {"lineComment": "#"}
    assert GRAMMAR.with_name(manifest["main"]).is_file()
