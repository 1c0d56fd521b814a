"""A game in progress between people and bots: its seats, what each is shown, undo, and saved games."""
