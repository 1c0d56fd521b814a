"""Tells a game in plain sentences, in the words of its rule file."""
