"""The `rulesrun` command: the only code that prints, prompts or exits.

Imports go one way: `checking` and `output`; then `terminal`, `web`, `language_server` and `editors`; then `commands`;
then `main`.
"""
