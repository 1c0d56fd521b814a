"""The canvas of shapes and text, and its conversion to DOT, SVG, PNG and PDF. Nothing here knows about games."""
