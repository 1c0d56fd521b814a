"""Paints each part of a game at its true size."""
