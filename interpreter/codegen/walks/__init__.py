"""Machine code for walks along the board's links."""
