"""A seat's belief about hidden information, kept as a particle filter. `particle_filter` is the entry point."""
