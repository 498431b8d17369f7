"""Expectations over the named laws."""
