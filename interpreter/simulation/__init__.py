"""Answers about a game, from many plays of it or from all of them."""
