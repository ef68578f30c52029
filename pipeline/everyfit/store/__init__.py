"""A run's folder: writing, reading and checking it. Nothing here imports a kernel."""
