"""Proves inequalities on open and unbounded domains. ``orders`` chooses among the methods."""
