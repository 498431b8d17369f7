"""Daniely, Linial and Shalev-Shwartz: The complexity of learning halfspaces using generalized linear methods."""
