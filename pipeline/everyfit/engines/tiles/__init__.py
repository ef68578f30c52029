"""The search for tiles with matching edges."""
