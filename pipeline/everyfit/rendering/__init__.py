"""The parts from which a solution is drawn, as text and as SVG.

Begin with `renderer` and `board_renderer`, the base classes of every kind's renderer.

- Text: `plain_grid` and `terminal` print a board without and with colour, using `symbols` and `text_rows`.
- SVG: `layout` places the cells, `outline` traces round them, and `piece_picture` and `svg_text` draw on them.
- Both: `colours` chooses the pieces' colours, and `proof_board` shows the colouring of an impossibility proof.
- `rules` states in words what all puzzles with a board ask of a player.
- `nesting` arranges parts on a sheet for a laser cutter.

`everyfit solve` imports this package, so nothing here may import a library that is slow to load.
"""
