"""Numba kernels for everyfit: arrays in, arrays out. Nothing here is public."""

__all__: list[str] = []
