"""Paints each part of a game on a canvas."""
