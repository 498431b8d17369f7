"""Arbitrary convex, smooth, Lipschitz and monotone functions, and the iterations that use their gradients."""
