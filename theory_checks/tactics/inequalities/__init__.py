"""Tactics for inequalities between numbers."""
