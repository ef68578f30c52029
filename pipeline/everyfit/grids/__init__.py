"""Where cells lie, how they move, and how a drawing of them is read."""
