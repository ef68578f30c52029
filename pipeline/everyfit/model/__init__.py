"""The plain data that every layer above speaks of: puzzles, jobs, solutions and their tables."""
