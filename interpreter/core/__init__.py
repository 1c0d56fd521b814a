"""The small core that every game lowers to, and its reference interpreter."""
