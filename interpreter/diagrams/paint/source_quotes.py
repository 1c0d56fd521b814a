"""Quotes the rule file's text, using the source spans in the IR."""

import math
import re
from collections.abc import Iterable, Iterator
from typing import get_args

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import Span

from ...english import without_underscores

_STATEMENT_TYPES = get_args(get_args(ir.Statement)[0])
_BEFORE_COMMENT = re.compile(r'(?:"(?:\\.|[^"\\])*"?|[^"#])*')
_STRING = re.compile(r'"(?:\\.|[^"\\])*"')
_CONTINUATION = re.compile(r"(,|->|\+|\||\band|\bor)$", re.IGNORECASE)


class SourceQuoter:
    def __init__(self, rules: ir.Rules) -> None:
        self._rules = rules
        self._files = {source.file: source.text.split("\n") for source in rules.sources}

    def line(self, at: Span) -> str:
        """The line where a node starts, with its continuation lines, without comments or a final colon."""
        return self._lines(at, math.inf)[0].removesuffix(":")

    def block_text(self, at: Span) -> str:
        """A line with all that is indented under it, as one sentence."""
        return _join_lines(self._lines(at, 1))

    def definitions_used(self, roots: Iterable[ir.Model]) -> list[str]:
        """The definitions of the author's words that some nodes use."""
        used = (node for node in reachable_nodes(self._rules, roots) if isinstance(node, ir.Definition))
        return list(dict.fromkeys(self.block_text(at) for at in sorted(node.at for node in used)))

    def script_text(self, script: ir.Script) -> str:
        """A script as one sentence. A variant may have extended it, so its lines can stand in several files."""
        starts: dict[str, Span] = {}
        for node in (node for statement in script for node in statement.walk() if isinstance(node, ir.Node)):
            if isinstance(node, _STATEMENT_TYPES):
                starts.setdefault(node.at.file, node.at)
        return _join_lines([line for at in starts.values() for line in self._lines(at, 0)])

    def _lines(self, at: Span, deeper: float) -> list[str]:
        """The line at a span, and those after it that are indented at least `deeper` columns more."""
        lines: list[str] = []
        margin = 0
        for raw in self._files.get(at.file, [])[max(0, at.line - 1) :]:
            code = _BEFORE_COMMENT.match(raw)
            words = without_underscores(" ".join(code[0].split())) if code else ""
            depth = len(raw) - len(raw.lstrip())
            if not words:
                continue
            if not lines:
                margin, words = depth, words if depth else re.sub(r"(?i)^replace ", "", words)
            elif _is_unfinished(lines[-1]):
                lines[-1] += f" {words}"
                continue
            elif depth < margin + deeper:
                break
            lines.append(words)
        return lines or [""]


def reachable_nodes(rules: ir.Rules, roots: Iterable[ir.Model]) -> Iterator[ir.Model]:
    """Every node under some roots, and under the definitions of the author's words that they use."""
    waiting = list(roots)
    seen = set()
    for node in (node for each in waiting for node in each.walk()):
        yield node
        if isinstance(node, ir.Defined | ir.DefinedThings) and node.definition not in seen:
            seen.add(node.definition)
            waiting.append(rules.definitions[node.definition])


def _join_lines(lines: list[str]) -> str:
    return " ".join(line if line.endswith(":") else f"{line};" for line in lines).removesuffix(";")


def _is_unfinished(line: str) -> bool:
    bare = _STRING.sub('""', line)
    return bool(_CONTINUATION.search(bare)) or bare.count("(") > bare.count(")")
