"""A rulebook as plain text, Markdown or one self-contained HTML page. The author's text stays text in each."""

from __future__ import annotations

import re
from base64 import b64encode
from collections.abc import Iterator
from html import escape

from rulesrun.dsl import ir
from rulesrun.interpreter.diagrams.paint.styles import Stylesheet
from rulesrun.interpreter.rulebook.document import Passage, Rulebook
from rulesrun.interpreter.rulebook.plain_text import as_text

from .messages import sanitize

# The nearest character to each of the symbols that are drawn on the board.
_SYMBOLS = {
    "star": "★", "diamond": "◆", "triangle": "▲", "heart": "♥", "house": "⌂", "ring": "○", "cross": "✕",
    "flower": "✿", "square": "■", "hexagon": "⬢", "dot": "●",
}  # fmt: skip
_STYLE = """
body { margin: 0 auto; max-width: 42rem; padding: 1rem; font: 1.05rem/1.5 system-ui, sans-serif;
  color: #22232a; background: #fffdf8; overflow-wrap: anywhere; }
h1 { margin-bottom: 0; line-height: 1.2; }
h2 { margin: 1.8rem 0 0.5rem; border-bottom: 2px solid #e2dccb; font-size: 1.25rem; break-after: avoid; }
header p { margin-top: 0.3rem; color: #5d5f68; }
ul, ol { margin: 0.3rem 0; padding-left: 1.4rem; }
li { margin: 0.35rem 0; }
li.pictured { display: flex; gap: 0.6rem; margin-left: -1.4rem; list-style: none; break-inside: avoid; }
li.pictured > div { min-width: 0; }
.picture { flex: none; width: 2.4rem; font-size: 1.7rem; line-height: 1.2; text-align: center; }
img.picture { height: 2.4rem; object-fit: contain; }
.board { display: block; width: 100%; margin: 0.8rem 0; }
#changes { padding: 0.1rem 0.8rem 0.5rem; border-radius: 0.6rem; background: #fdf1d2; }
#changes h2 { margin-top: 0.7rem; }
"""


class RulebookPages:
    def __init__(self, book: Rulebook, rules: ir.Rules) -> None:
        self._book, self._styles = book, Stylesheet(rules)

    def text(self, width: int) -> str:
        return "\n".join(map(sanitize, as_text(self._book, width, self._characters).split("\n")))

    def markdown(self) -> str:
        def lines_of(passage: Passage, bullet: str) -> Iterator[str]:
            title = f"**{_markdown(passage.title)}.**" if passage.title else ""
            yield bullet + " ".join(
                filter(None, [_markdown(self._characters(passage)), title, _markdown(passage.text)])
            )
            yield from [""] * (bool(passage.details) and not bullet)
            for detail in passage.details:
                yield from lines_of(detail, " " * len(bullet) + "- ")

        lines = [f"# {_markdown(self._book.title)}", "", _markdown(self._book.subtitle)]
        for section in self._book.sections:
            lines += ["", f"## {_markdown(section.heading)}", ""]
            for number, passage in enumerate(section.passages, 1):
                lines += lines_of(
                    passage, "" if len(section.passages) == 1 else f"{number}. " if section.ordered else "- "
                )
        return "\n".join(lines) + "\n"

    def html(self, board_svg: str = "") -> str:
        """The board is an image, so nothing in it can act on the page."""
        book, parts = self._book, []
        for section in book.sections:
            parts.append(f'<section id="{section.key}">\n<h2>{_html(section.heading)}</h2>')
            if section.key == "box" and board_svg:
                source = f"data:image/svg+xml;base64,{b64encode(board_svg.encode()).decode()}"
                parts.append(f'<img class="board" alt="The board" src="{source}">')
            first = section.passages[0]
            if len(section.passages) == 1 and not self._html_picture(first):
                parts.append(f"<div>{self._html_passage(first)}</div>")
            else:
                parts.append(self._html_list(section.passages, "ol" if section.ordered else "ul"))
            parts.append("</section>")
        head = [
            '<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            '<meta http-equiv="Content-Security-Policy" content="default-src \'none\'; img-src data:; '
            "style-src 'unsafe-inline'\">",
            f"<title>{_html(book.title)}</title>",
            f"<style>{_STYLE}</style>",
        ]
        header = f"<header><h1>{_html(book.title)}</h1><p>{_html(book.subtitle)}</p></header>"
        page = ["<!doctype html>", '<html lang="en">', "<head>", *head, "</head>", "<body>", header, *parts, "</body>"]
        return "\n".join([*page, "</html>", ""])

    def _html_list(self, passages: tuple[Passage, ...], tag: str) -> str:
        items = (
            f'<li class="pictured">{picture}<div>{self._html_passage(each)}</div></li>'
            if (picture := self._html_picture(each))
            else f"<li>{self._html_passage(each)}</li>"
            for each in passages
        )
        return "\n".join([f"<{tag}>", *items, f"</{tag}>"])

    def _html_passage(self, passage: Passage) -> str:
        title = f"<strong>{_html(passage.title)}.</strong> " if passage.title else ""
        return title + _html(passage.text) + (self._html_list(passage.details, "ul") if passage.details else "")

    def _html_picture(self, passage: Passage) -> str:
        if png := self._styles.images.get(passage.picture):
            return f'<img class="picture" alt="" src="data:image/png;base64,{escape(png)}">'
        characters = self._characters(passage)
        return f'<span class="picture" aria-hidden="true">{_html(characters)}</span>' if characters else ""

    def _characters(self, passage: Passage) -> str:
        """The author's emoji, or else the symbol that the space has on the board."""
        if passage.picture and passage.picture not in self._styles.images:
            return passage.picture
        styles = (
            self._styles.of_space(x) if isinstance(x, int) else self._styles.of_marks([x]) for x in passage.targets
        )
        return next((_SYMBOLS.get(symbol, symbol) for style in styles for symbol in style.symbols), "")


def _html(text: str) -> str:
    return escape(sanitize(text))


def _markdown(text: str) -> str:
    """Escapes all that could be markup, a link or the start of a list."""
    markup = r"[\\`*_\[\]<>#|~&$@]|^[-+=]|:(?=//)|(?<=www)\."
    escaped = re.sub(markup, lambda found: f"\\{found[0]}", sanitize(text).strip())
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", escaped)
