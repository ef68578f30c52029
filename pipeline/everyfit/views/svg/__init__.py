"""Solutions as SVG. `solve --svg` comes here, so nothing heavy is imported."""
