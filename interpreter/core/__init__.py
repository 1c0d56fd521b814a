"""The core: the small state-machine language that every game is lowered to, with its printer and its verifier."""
