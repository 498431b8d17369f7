"""The claims of Francis Bach, "Breaking the Curse of Dimensionality with Convex Neural Networks"."""
