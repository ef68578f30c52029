"""Terrain puzzles."""
