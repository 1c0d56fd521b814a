"""Figures made of shapes and text, and the DOT, SVG, PNG and PDF that they become."""
