"""Colourings that prove that a target has no solution. They know problems alone, and no kind or grid."""
