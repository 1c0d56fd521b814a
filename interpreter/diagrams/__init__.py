"""Pictures of a game: its board, a position, its dice and wheels, and its turn.

`layout` computes where the spaces of a board stand. `output` defines the canvas, and turns one into DOT, SVG, PNG or
PDF. `paint` uses both to draw each part of a game. `pages` composes the parts, and `drawing` is the entry point.
"""
