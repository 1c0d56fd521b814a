"""Computer players. `seating` makes one from a name; the others implement `search`, `perfect` and forgetting."""
