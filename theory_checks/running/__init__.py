"""From cases and claims to results, in worker processes that can be killed."""
