"""A folder of claim modules: loading it, and holding its results against declarations and the lock."""
