"""The folder in which a run is stored: writing it, reading it, and telling whether it is damaged.

A run is cut into *tasks*. Each task writes *parts*, one Parquet file for each table, and then a *receipt*, a line
that lists those parts with their checksums. Only parts that have a receipt count. docs/tables.md gives the format.

    run.json                                the job, and whether the run is complete
    receipts.jsonl                          one line for each finished task
    solutions.parquet/part-000000.parquet   a table is a folder of parts
    .work/                                  scratch files, removed at the end

Begin with `records` (the first two files), then `writing` and `reading`. `damage` decides which files can be trusted,
and `format1` does so for the first format. `jobs` turns a job into JSON, `parts` writes Parquet, a table of ids
by means of `id_writer` and `thrift`. `disk` and `parquet` wrap the file system and pyarrow. Nothing here imports a
kernel. `selection` gives users the rows and columns that they choose.
"""
