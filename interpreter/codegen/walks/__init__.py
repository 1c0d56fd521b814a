"""Machine code for walks along the board's links: bitboard move generation.

`traversal` is the way in. It tries `tables`, then `rotations`, and falls back on loops of `steps`.
"""
