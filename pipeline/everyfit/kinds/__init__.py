"""Each kind of puzzle: how it is read, what it compiles to, its rule and its look."""
