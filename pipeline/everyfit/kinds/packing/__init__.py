"""Packing puzzles."""
