"""Reads a picture back from its SVG, in terms that do not depend on the version of Graphviz."""

import re
from textwrap import indent
from xml.etree import ElementTree

from support.games import game_of

SVG = "{http://www.w3.org/2000/svg}"


def board_game(board, drawing="", more="turn:\n    you win\n", **options):
    """A game that is little more than its board."""
    hints = f"drawing:\n{indent(drawing, '    ')}\n" if drawing else ""
    return game_of(f'game "A board"\nplayers 2\nboard:\n{indent(board, "    ")}\n{more}{hints}', **options)


class Read:
    def __init__(self, svg):
        self.root = ElementTree.fromstring(svg)
        self.width, self.height = map(float, self.root.get("viewBox").split()[2:])
        self.groups = [group for group in self.root.iter(f"{SVG}g") if group.get("id")]
        self.spaces = {int(each.get("id")[6:]): each for each in self.groups if each.get("class") == "space"}
        self.texts = [each.text for each in self.root.iter(f"{SVG}text")]
        self.words = " ".join(self.texts)

    def points(self, element):
        """The corners and control points of all that an element holds, in the viewBox."""
        points = []
        for each in element.iter():
            if each.get("cx"):
                x, y, rx, ry = (float(each.get(name)) for name in ("cx", "cy", "rx", "ry"))
                points += [(x - rx, y - ry), (x + rx, y + ry)]
            elif each.get("x"):
                points.append((float(each.get("x")), float(each.get("y"))))
            numbers = [float(number) for number in re.findall(r"-?[\d.]+", each.get("points") or each.get("d") or "")]
            points += zip(numbers[::2], numbers[1::2], strict=True)
        return [(x, y + self.height) for x, y in points]

    def centre(self, space):
        xs, ys = zip(*self.points(self.spaces[space]), strict=True)
        return (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2

    def fills(self, space):
        return [fill for each in self.spaces[space].iter() if (fill := each.get("fill", "none")) != "none"]

    def tooltip(self, space):
        return self.spaces[space].find(f"{SVG}title").text

    def links(self):
        """Each drawn link or jump, by its two spaces."""
        drawn = [each for each in self.groups if each.get("class") in ("link", "jump")]
        return {tuple(map(int, each.get("id").split("-")[1:3])): each for each in drawn}

    def written_on(self, space):
        """The texts that stand inside a space, given as one of a picture's `spaces`."""
        return [
            each.text
            for each in self.root.iter(f"{SVG}text")
            if all(abs(a - b) < space.radius for a, b in zip(self.points(each)[0], (space.x, space.y), strict=True))
        ]

    def summary(self):
        spaces = {space: (self.tooltip(space), self.fills(space)) for space in self.spaces}
        return self.texts, spaces, sorted(self.links()), (self.width, self.height)
