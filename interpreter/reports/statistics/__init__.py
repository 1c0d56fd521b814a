"""Measures games, by solving or by playing them, and estimates the differences between them."""
