"""`everyfit.draw`: a picture of the board and the pieces, or a file to cut them from."""

from pathlib import Path
from typing import Unpack

from everyfit.api.options import Keywords, documents_options, load
from everyfit.errors import InputError, option
from everyfit.kinds.registry import board_renderer_for
from everyfit.loading.library import PathLike, Source
from everyfit.notation.lengths import millimetres
from everyfit.outputs.cutting import cutting_file
from everyfit.outputs.notebook import Svg
from everyfit.outputs.puzzle_picture import puzzle_picture
from everyfit.outputs.saving import check_ending, save
from everyfit.validation.arguments import checked


@documents_options("draw")
@checked
def draw(
    puzzle: Source,
    svg: PathLike | None = None,
    *,
    cell: str | float | None = None,
    kerf: str | float | None = None,
    **options: Unpack[Keywords],
) -> str:
    """Draw the empty board and the loose pieces as SVG, to look at or for a laser cutter.

    Parameters
    ----------
    puzzle : str, path or dict
        The name of a built-in puzzle, a puzzle file or a job file, or a dict with the keys of either file.
    svg : path, optional
        An `.svg` file to write the drawing to.
    cell : str, optional
        The size of a cell, such as "15mm", "2cm" or "1in". With a size, the drawing is a file for a laser cutter.
    kerf : str, optional
        The width that the cutter's beam burns away, such as "0.2mm".

    Returns
    -------
    str
        The SVG text. A notebook shows it as a picture.

    Raises
    ------
    InputError
        If the puzzle or an option cannot be used, or the puzzle has no board.

    Examples
    --------
    >>> "<svg" in everyfit.draw("calendar")
    True
    >>> text = everyfit.draw("pentominoes-6x10", "cut.svg", cell="15mm", kerf="0.2mm")
    """
    if svg is not None:
        check_ending(Path(svg), ".svg")
    if kerf is not None and cell is None:
        raise InputError(f"{option('kerf')} is for cutting, so it goes with {option('cell')}, such as 15mm.")
    job, _ = load(puzzle, options)
    renderer = board_renderer_for(job.puzzle)
    labels = job.lone_labels()
    if cell is None:
        text = puzzle_picture(renderer, labels)
    else:
        cell_mm = millimetres(cell, "cell", "15mm or 0.75in")
        kerf_mm = millimetres(kerf or 0, "kerf", "0.2mm")
        text = cutting_file(renderer, labels, cell_mm, kerf_mm)
    if svg is not None:
        save(text, Path(svg).expanduser())
    return Svg(text)
