"""pytest for mathematics."""
