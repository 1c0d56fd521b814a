"""Plays a core program: the reference machine, and games, states and views over it."""
