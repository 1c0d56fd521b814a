"""Puts measured figures into sentences and table rows."""
