"""From the typed IR to play and to answers."""
