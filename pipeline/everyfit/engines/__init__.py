"""A job becomes placement tables, and those are searched."""
