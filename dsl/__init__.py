"""Rule text to typed IR."""
