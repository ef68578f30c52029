"""`verify` and `diff`: checking stored runs from their tables, with none of the solver's code or geometry.

Begin with `faults.find_faults`. It checks the files against their receipts, then the placements, then every row.
The rules of each kind of puzzle are in that kind's `SolutionChecker`, and `repeats` finds solutions stored twice.
`counts` checks a count-only run. Nothing is searched, so a solution that the solver missed is noticed only by
`compare`, which sets the run beside another.
"""
