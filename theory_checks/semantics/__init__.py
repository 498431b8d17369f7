"""What the tables say of a given tree: where it is defined, and its derivative."""
