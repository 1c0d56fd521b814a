"""Resolves top-level declarations: settings, components, the board, definitions, rules, strategies and examples."""
