"""Exact cover: items, and options that cover them, with no board."""
