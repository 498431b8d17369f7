"""The claims that are Python functions: running them, and deciding the relations that they return."""
