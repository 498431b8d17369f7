"""Reports. Each is a pure function of ``results.json``."""
