"""Resolves the statements of scripts. The entry point is `control_flow.resolve_block`."""
