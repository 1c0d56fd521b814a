"""Searches a game's options for the setting nearest to some targets."""
