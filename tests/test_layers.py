"""Data moves one way, and the package holds all of the source."""

import ast
import tomllib

import pytest

from support.games import ROOT

SOURCES = sorted(path for top in ("dsl", "interpreter", "cli") for path in (ROOT / top).rglob("*.py"))
MAY_IMPORT = {
    "dsl": ("dsl",),
    "interpreter": ("interpreter", "dsl.ir", "dsl.diagnostics"),
    "cli": ("cli", "interpreter", "dsl"),
}


def imports(path):
    """The modules of the project that a file imports, as dotted names below the package."""
    package = path.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level:
            base = [*package[: len(package) - node.level + 1], *filter(None, [node.module])]
            yield from (".".join([*base, alias.name]) for alias in node.names)
        elif isinstance(node, ast.ImportFrom | ast.Import):
            names = [node.module] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]
            yield from (name for name in names if name.split(".")[0] == "rulesrun")


@pytest.mark.parametrize("top", MAY_IMPORT)
def test_a_layer_imports_only_what_lies_below_it(top):
    allowed = tuple(f"{name}." for name in MAY_IMPORT[top])
    found = [(path.name, name) for path in SOURCES if path.is_relative_to(ROOT / top) for name in imports(path)]
    assert found
    assert [each for each in found if not f"{each[1]}.".startswith(allowed)] == []


def calls(paths):
    for path in paths:
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        yield from ((path.name, ast.unparse(node.func)) for node in nodes if isinstance(node, ast.Call))


def test_only_the_commands_print_prompt_or_exit():
    loud = {"print", "input", "exit", "sys.exit", "SystemExit", "click.echo"}
    assert [each for each in calls(p for p in SOURCES if not p.is_relative_to(ROOT / "cli")) if each[1] in loud] == []


def test_no_text_is_ever_run_as_python():
    assert [each for each in calls(SOURCES) if each[1] in {"eval", "exec", "compile"}] == []


def test_every_folder_with_something_to_ship_is_a_listed_package():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]
    files = [path for top in ("dsl", "interpreter", "cli", "games") for path in (ROOT / top).rglob("*.*")]
    files = [path for path in files if "__pycache__" not in path.parts]
    folders = {".".join(("rulesrun", *path.parent.relative_to(ROOT).parts)) for path in files}
    assert folders | {"rulesrun"} == set(settings["packages"])
    patterns = ["*.py", *settings["package-data"]["*"]]
    assert [path.name for path in files if not any(map(path.match, patterns))] == []
