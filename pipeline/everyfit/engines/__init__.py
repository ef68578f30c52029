"""The methods of solving a `Problem`. They know nothing of puzzles, and they build the tables that the kernels run on.

Begin with engine.py, which says what every engine is asked. Then read tree.py, bitboard.py and choose.py.

    The engines
    bitboard.py      `search`: always fill the lowest empty cell; its tables are in encoding.py and scan_order.py
    fewest.py        `fewest`: branch on the item with the fewest placements left; its tables are in bitmatrix.py
    pieces.py        `pieces`: try each piece everywhere, as a baseline
    tiles/           `search` for tiles with matching edges
    sweep/           `sweep`: do the work of all targets at once
    frontier/        `frontier`: count level by level with a transfer matrix
    sat/             `sat`: have a SAT solver find one solution
    infeasible.py    the stand-in for a target that is proved to have no solution

    What all backtracking engines have in common
    tree.py          a search that can pause, and can stop at any depth
    backtracking.py  estimating, splitting and listing, with and without `--distinct`
    burnside.py      counting with the help of symmetry, and counting for `--distinct`
    sampling.py      estimating and splitting a tree without searching it
    memo.py          remembering the counts below states
    early_exit.py    ending a fruitless search once there is a proof

    What the sweep and the frontier engine have in common
    passes.py        sharing a pass over levels between threads
    pages.py         allocating large tables

    Choosing
    choose.py        the one place that picks an engine; names.py lists what a user may ask for
    race.py          finding one solution soon
    best.py          finding a target's best score, for `--best` and `--near`
    impossible.py    finding the targets that no set from a pool can solve, for `design`
    fallback.py      handing to the search what the sweep has no memory for
    tuning.py        every number that steers these choices

A target's *code* is the row of bytes that `Targets` gives for it. A *lone* target is the only one of its job.

This file imports nothing, so that `--help` can read names.py without loading any engine.
"""
