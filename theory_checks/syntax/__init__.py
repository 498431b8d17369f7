"""Text and LaTeX, in and out."""
