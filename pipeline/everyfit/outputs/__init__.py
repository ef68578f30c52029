"""Turns solutions and runs into what people see: text, pictures and pages. Nothing here imports a kernel.

Begin with `solution`, the object that users get back.

- Text: `summary` of a run, `proof_text` for a proof, and `count_tables` for counts as CSV or a DataFrame.
  `failure_text` names the targets that a design's sets fail.
- Arrays: `grid_arrays` of solutions.
- SVG: `puzzle_picture` of the board and the loose pieces, `placement_picture`, and `cutting` for a laser cutter.
- HTML: `report` of a run, `play`, the `booklet` of challenges with its `lettering`, and a `notebook`'s cards.
- Shared by these: `templating` and `saving`.
"""
