"""Running a job on many cores, or on a Dask cluster, and storing the result.

Begin with `driver.complete_run`, which follows a run from start to end:

    plans       cut the job into tasks, in the same way on every machine
    pool        runs the tasks on threads, or hands them to `cluster`
    tasks       each finds its solutions and writes its parts, timed by a `stopwatch`
    committer   hands out the tasks, and moves the finished ones into the run's folder
    numbering   is the committer of a split search's rows, and `summing` that of a split count

`remote` is what a cluster's worker runs, `health` notices workers that have stalled, and `shared_folder` finds the
workers that can write to the run's folder. `settings` holds `--jobs`, `--memory` and `--scheduler`, and `estimator`
answers `count --estimate`.
"""
