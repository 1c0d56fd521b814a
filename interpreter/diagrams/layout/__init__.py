"""Works out where each space of a board stands."""
