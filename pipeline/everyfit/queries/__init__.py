"""The questions that can be put to a job, each answered with whichever engine suits the job.

Begin with `solver`, which compiles a job and chooses its engine. Every other module takes a `Solver`:

    counting     how many solutions there are
    lengths      how many solutions a rectangle or box has at each length
    best         one best solution, or the best so far
    listing      the solutions as columns of a table, and `solutions` as objects
    plan         how to cut a listing into tasks, and `count_cut` a count that is stored
    space        all solutions as one value, to index and to sample; `uses` counts them by placement
    challenges   starting positions that have exactly one solution; `standing` keeps their pieces out of mid-air

`design` counts the solutions of many sets of pieces, and has a `Designer` in place of the solver. `failures` finds
the targets that those sets do not solve. Nothing here starts a thread or writes a file: the runner does that.
"""
