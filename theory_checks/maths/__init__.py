"""The mathematics of the bundled papers, as a NumPy library. Import the module that you need.

Throughout, ``dimension`` is that of the ambient space: the unit sphere of R^3 has ``dimension=3``.
Results are floating-point numbers, so by themselves they never settle a claim.
"""
