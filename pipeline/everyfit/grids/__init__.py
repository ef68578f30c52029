"""Where cells lie, how they move, and how a drawing of them is read. Each grid is a module, listed in `table`."""
