"""The functions and classes behind the names in `everyfit.__all__`.

Most modules are named after their public function. Begin with `count.py`: like the others, it loads a job, hands
the job to a query or to the runner, and presents the result. Three modules serve the rest: `options.py` loads the
keywords that the functions share, `rows.py` takes rows of tables, and `explain.py` tells the user why a target
has no solution.
"""
