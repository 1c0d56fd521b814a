"""Finds a variant's bases, and merges the variant into them."""
