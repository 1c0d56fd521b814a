"""Figures, and their export as SVG, PDF and PNG."""
