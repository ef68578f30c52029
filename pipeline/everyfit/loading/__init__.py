"""Turning users' files, dicts and options into checked puzzles and jobs. Nothing here imports a kernel.

Begin with `load_job` in `jobs.py`, which calls the rest. A *document* is a dict with the keys of a puzzle file.

library.py    finds a puzzle by name or path, and parses its document; `builtin/` has the built-in puzzles
replay.py     reads a stored run as a job file
flags.py      declares the options that several commands share
given.py      puts the pieces of the option `placed` on a job's board
burrtools.py  reads a BurrTools file as a document
option_tables.py  reads a cover's options and costs from Python's lists, dicts and matrices
lists.py      makes an exact cover problem from those options
"""
