"""Prints a syntax tree as indented text, one node a line."""

from collections.abc import Iterable, Iterator

from .tree import Syntax


def format_tree(declarations: Iterable[Syntax]) -> str:
    """Each node as `child name: kind`, a token with its text, and a declaration with its file and line."""
    rows = []
    for declaration in declarations:
        rows.append(f"{declaration.kind}  # {declaration.at.file}:{declaration.at.line}")
        rows.extend(_child_rows(declaration, "  "))
    return "".join(f"{row}\n" for row in rows)


def _child_rows(node: Syntax, indent: str) -> Iterator[str]:
    for name, child in node.named_children():
        text = f'"{child.text}"' if child.kind in ("STRING", "ROW") else child.text
        yield f"{indent}{name}: {child.kind} {text}".rstrip()
        yield from _child_rows(child, indent + "  ")
