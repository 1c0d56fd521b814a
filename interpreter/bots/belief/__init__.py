"""What a seat believes about the things hidden from it, kept as a particle filter."""
