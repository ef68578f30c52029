"""What a puzzle compiles to: items to cover, and the placements that cover them. Engines see only this."""
