"""Everyday wording: rewrites a line that would be refused to the plain form. `table.py` lists every rewrite.

Nothing here is imported until a line is refused.
"""
