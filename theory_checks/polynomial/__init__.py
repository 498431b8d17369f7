"""The one polynomial type: quotients of polynomials in atoms, and the normal form of a tree in it."""
