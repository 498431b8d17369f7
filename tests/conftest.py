import gc
import os
import sys

from hypothesis import HealthCheck, settings

sys.setrecursionlimit(8000)  # As in a worker, where the engine otherwise runs.

_QUIET = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=60, derandomize=True, **_QUIET)
settings.register_profile("long", max_examples=5000, derandomize=False, **_QUIET)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))
gc.set_threshold(100_000)  # As in a worker: a search keeps nearly all that it makes.
