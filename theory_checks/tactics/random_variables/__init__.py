"""Arbitrary random variables. A sum is an average too, so all but the independence serves for distributions."""
