"""Paints the parts of a game as figures."""
