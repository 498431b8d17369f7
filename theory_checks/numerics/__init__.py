"""Rigorous arithmetic: exact values, balls and ranges."""
