"""Writes the start of a variant: one line that names its base, and comments that show what can be changed."""

from collections.abc import Iterator

from .rulefile import RuleFile
from .syntax.formatter import format_lines, in_quotes
from .variants.anchors import list_anchors
from .variants.declarations import Declaration

_COMPONENTS = ("players", "limit", "kind", "pieces", "cards", "pile", "counter", "die", "spinner", "wheel")


def format_variant_template(base: RuleFile, base_name: str, title: str) -> str:
    """A variant that plays just like `base` until a `#` is taken away and the line after it is changed."""
    sections = {
        "Options: change the value.": _options(base),
        "Players and components: change the line.": _replacements(base, _COMPONENTS),
        "Marks and links: name your own spaces.": _marks_and_links(base),
        "The board: change a path, a picture or a route.": _board(base),
        "The game's own words: say what they should mean.": _replacements(base, ("adjective", "noun", "attribute")),
        "Leave a rule out.": (f"remove rule {each.name.text}" for each in _declarations_of(base, "rule") if each.name),
        "Add lines to a script: at its end, or `before`, `after` or `instead of` a line.": _extensions(base),
        "Add a rule. It runs last, unless the turn has ended; `before OTHER` after its name runs it sooner.": iter(
            ["rule my_rule when a turn ends:", '    say "Next, please."']
        ),
        "Or rewrite a script.": _replacements(base, ("setup", "turn", "rule", "procedure")),
    }
    rows = [
        "# Take the `# ` away from the lines that you need, change them, and delete the rest.",
        "# `rulesrun check` finds mistakes, `rulesrun show` prints the whole game, and `rulesrun compare` weighs it.",
        f"variant {in_quotes(' '.join(title.split()))} of {in_quotes(base_name)}",
    ]
    for heading, lines in sections.items():
        if comments := [f"# {line}".rstrip() for line in lines]:
            rows += ["", f"## {heading}", *comments]
    return "\n".join(rows) + "\n"


def _declarations_of(base: RuleFile, *kinds: str) -> list[Declaration]:
    return [declaration for declaration in base.declarations if declaration.kind in kinds]


def _source_lines(declaration: Declaration) -> list[str]:
    """A declaration's lines, without the comments above it."""
    rows = format_lines([declaration.line], [declaration.node]).splitlines()
    return rows[next(index for index, row in enumerate(rows) if row and not row.lstrip().startswith("#")) :]


def _options(base: RuleFile) -> Iterator[str]:
    for declaration in _declarations_of(base, "option"):
        name, _, rest = _source_lines(declaration)[0].split("  #")[0].removeprefix("option ").partition(" = ")
        value, _, allowed = rest.partition(" from ")
        yield f"set {name} to {value}" + (f"  # from {allowed}" if allowed else "")


def _replacements(base: RuleFile, kinds: tuple[str, ...]) -> Iterator[str]:
    for index, declaration in enumerate(_declarations_of(base, *kinds)):
        first, *rest = _source_lines(declaration)
        yield from [""] * bool(index and rest)
        yield f"replace {first}"
        yield from rest


def _board(base: RuleFile) -> Iterator[str]:
    for declaration in _declarations_of(base, "board"):
        yield "change board:"
        # Only what can be restated: a second `marks:` or `legend:` would declare its names twice.
        for node, line in zip(declaration.node.children("lines"), declaration.line.block, strict=True):
            if node.kind in ("path", "spaces", "grid", "hex", "route"):
                yield from (f"    {row}" for row in _source_lines(Declaration(line, node)))


def _marks_and_links(base: RuleFile) -> Iterator[str]:
    rules = base.rules()
    spaces, lines = rules.board.spaces, []
    if marked := next((space for space in spaces[1:] if space.marks), None):
        mark = rules.words[marked.marks[-1]]
        lines += [f"unmark {marked.name} with {mark}", f"mark {marked.name} with {mark}"]
    for route in rules.routes:
        if not route.built_in and len(set(route.ways)) == 1 and len(route.ways[0]) == 1 and route.ways[0][0]:
            link = " -> ".join(spaces[end].name for end in route.ways[0][0][0])
            lines += [f"unlink {route.name}: {link}", f"link {route.name}: {link}"]
    yield from ["change board:"] * bool(lines)
    yield from (f"    {line}" for line in lines)


def _extensions(base: RuleFile) -> Iterator[str]:
    for declaration in _declarations_of(base, "setup", "turn"):
        yield f"extend {declaration.kind}:"
        yield "    do nothing"
        if declaration.kind == "turn":
            for anchor in list_anchors(declaration.line, base.sources)[:3]:
                yield f"extend turn after {anchor}:"
                yield "    do nothing"
