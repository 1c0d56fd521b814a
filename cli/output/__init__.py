"""Lays out messages and results for the terminal, and writes files."""
