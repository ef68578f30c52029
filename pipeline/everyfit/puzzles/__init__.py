"""Files and typed text become validated puzzles and jobs. Nothing here imports a kernel."""
