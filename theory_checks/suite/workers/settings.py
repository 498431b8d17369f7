"""The settings of workers, checked in one place for the command line, pytest and Python."""

import multiprocessing
import os
import re
import sys

from ...errors import Refusal

CASE_TIMEOUT, CLAIM_TIMEOUT = 60.0, 300.0
MEMORY_VARIABLE = "THEORY_CHECKS_MEMORY_MB"
_START_METHOD_VARIABLE = "THEORY_CHECKS_START_METHOD"
_DEFAULT_MEGABYTES = "1500"


def memory_allowance() -> int:
    text = os.environ.get(MEMORY_VARIABLE) or _DEFAULT_MEGABYTES
    if not re.fullmatch(r"[1-9][0-9]{0,8}", text):
        raise Refusal(f"{MEMORY_VARIABLE} is {text!r}. Give a whole number of megabytes, such as 4000.")
    return int(text)


def start_method() -> str:
    method = os.environ.get(_START_METHOD_VARIABLE) or ("fork" if sys.platform == "linux" else "spawn")
    known = [each for each in ("fork", "spawn") if each in multiprocessing.get_all_start_methods()]
    if method not in known:
        raise Refusal(f"{_START_METHOD_VARIABLE} is {method!r}. Use {' or '.join(known)}.")
    return method


def job_count(jobs: int | None) -> int:
    if jobs is None:
        return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    if jobs < 1:
        raise Refusal(f"the number of jobs is {jobs}. Give 1 or more, or leave it out for one a core.")
    return jobs


def time_limit(seconds: float) -> float:
    if not seconds > 0:
        raise Refusal(f"the time-out is {seconds}. Give a positive number of seconds.")
    return seconds
