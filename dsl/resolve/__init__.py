"""Name resolution and type checking: from a rulebook's syntax tree to the typed IR.

Start at pipeline.py. It uses declarations/, which uses statements/, which uses expressions/. All of them use the other
files here, which import none of them.
"""

from .pipeline import resolve

__all__ = ["resolve"]
