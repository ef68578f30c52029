"""The `sweep` engine, which shares its work between targets."""
