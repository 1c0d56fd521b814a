"""A Pygments lexer for rule files. Its patterns are those of the TextMate grammar, so the two cannot drift apart."""

import json
from pathlib import Path

from pygments.lexer import RegexLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, Punctuation, String, Text, Whitespace

GRAMMAR = Path(__file__).with_name("rules.tmLanguage.json")

_TOKENS = {
    "markup.raw.picture.rules": String.Other,
    "comment.line.number-sign.rules": Comment.Single,
    "string.quoted.double.rules": String.Double,
    "keyword.control.rules": Keyword,
    "constant.language.rules": Keyword.Constant,
    "variable.language.rules": Name.Builtin.Pseudo,
    "keyword.other.rules": Keyword.Pseudo,
    "constant.numeric.rules": Number.Integer,
    "keyword.operator.rules": Operator,
}
_PATTERNS = [(each["match"], _TOKENS[each["name"]]) for each in json.loads(GRAMMAR.read_bytes())["patterns"]]
_FALLBACK_PATTERNS = [(r"\n|[^\S\n]+", Whitespace), (r"['’][sS]\b|[:,.()]", Punctuation), (r"\w+", Name), (".", Text)]


class RulesLexer(RegexLexer):  # type: ignore[misc]
    """Board-game rules in the language of rulesrun."""

    name = "Rules"
    aliases = ("rules", "rulesrun")
    filenames = ("*.rules",)
    tokens = {"root": _PATTERNS + _FALLBACK_PATTERNS}  # noqa: RUF012
