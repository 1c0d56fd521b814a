"""Runs the examples on a page of the manual, top to bottom, in the current folder.

rules [NAME [faulty]]   a whole rule file, which checks and passes its examples; saved as NAME if given
rules NAME edit         the same, for declarations added to NAME; a board, script or rule replaces its namesake
rules-part              declarations, or statements, that parse
console                 `$ rulesrun …` and what it prints, where `...` is anything; nothing shown means success
csv NAME                a sheet, saved as NAME
python, pycon           run, or doctested, in one namespace
"""

import doctest
import re
import shlex
from contextlib import suppress
from pathlib import Path
from textwrap import dedent, indent
from typing import NamedTuple
from unittest.mock import patch

from click.testing import CliRunner

from rulesrun.cli.main import rulesrun
from rulesrun.dsl.diagnostics import RulesError
from rulesrun.dsl.syntax.parser import read_document

UNRUN = ("sh", "text", "json", "lua", "csv")
_FENCE = re.compile(r"^( *)```(\S*)([^\n]*)\n(.*?)^\1```$", re.DOTALL | re.MULTILINE)


class Block(NamedTuple):
    line: int
    language: str
    words: list[str]
    text: str


def blocks(page):
    for match in _FENCE.finditer(page):
        yield Block(page.count("\n", 0, match.start()) + 1, match[2], match[3].split(), dedent(match[4]))


def run_page(path):
    names = {"__name__": "page"}
    for block in blocks(path.read_text(encoding="utf-8")):
        try:
            _run(block, names)
        except Exception as fault:
            fault.add_note(f"in the example at {path.name}:{block.line}")
            raise


def matches(shown, printed):
    pieces = (re.escape(" ".join(piece.split())) for piece in shown.split("..."))
    return bool(re.fullmatch(".*?".join(pieces), " ".join(printed.split())))


def edit_rules(text, changes):
    """Applies `changes` to a rule file's text, as the guide tells its reader to."""
    declarations = {}
    for declaration in re.findall(r"^\S.*\n(?: .*\n|\n)*", text + "\n" + changes, re.MULTILINE):
        declarations[re.match(r"rule \w+|.*", declaration)[0]] = declaration
    return "".join(declarations.values())


def _run(block, names):
    match block.language:
        case "csv" if block.words:
            Path(block.words[0]).write_text(block.text, encoding="utf-8")
        case "rules":
            name = block.words[0] if block.words else "example.rules"
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            text = (
                edit_rules(Path(name).read_text(encoding="utf-8"), block.text) if "edit" in block.words else block.text
            )
            Path(name).write_text(text, encoding="utf-8")
            if "faulty" not in block.words:
                _command(f"rulesrun check --no-play {name}", "")
                if re.search("^example ", text, re.MULTILINE):
                    _command(f"rulesrun test {name}", "")
        case "rules-part":
            with suppress(RulesError):
                read_document("turn:\n" + indent(block.text, "    "), "part")
                return
            read_document(block.text, "part")
        case "console":
            before, *commands = re.split(r"^\$ ", block.text, flags=re.MULTILINE)
            assert commands and not before
            for command in commands:
                _command(*command.split("\n", 1))
        case "python":
            exec(block.text, names)
        case "pycon":
            test = doctest.DocTestParser().get_doctest(block.text, names, "pycon", None, block.line)
            flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            assert not doctest.DocTestRunner(optionflags=flags).run(test, clear_globs=False).failed
            names.update(test.globs)
        case other:
            assert other in UNRUN, f"a fence must name its language, and {other!r} is none that is known"


def _command(line, shown):
    program, *words = shlex.split(line, comments=True)
    assert program == "rulesrun", f"only rulesrun is run; put `{line}` in a block of sh"
    # Whether a line of progress is printed depends on how busy the machine is.
    with patch("rulesrun.cli.output.progress.LOG_INTERVAL", float("inf")):
        result = CliRunner().invoke(
            rulesrun, words, prog_name="rulesrun", catch_exceptions=False, env={"COLUMNS": "120"}
        )
    assert matches(shown, result.output) if shown.strip() else result.exit_code == 0, f"$ {line}\n{result.output}"
