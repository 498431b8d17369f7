import os
import subprocess
import sys

import pytest

# A process starts with its parent's peak memory, so a small parent stands between pytest and what is measured.
LAUNCHER = """
import resource, subprocess, sys
assert subprocess.run(sys.argv[2:], stdout=subprocess.DEVNULL).returncode == int(sys.argv[1])
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""


@pytest.fixture
def measure(benchmark, tmp_path):
    # An installed program has its bytecode cached.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}

    def run(command, status=0):
        launch = [sys.executable, "-S", "-c", LAUNCHER, str(status), *command]
        usage = subprocess.check_output(launch, cwd=tmp_path, env=environment)
        seconds, kilobytes = map(float, usage.split())
        benchmark.extra_info.update(cpu_seconds=seconds, megabytes=kilobytes / 1024)

    def measure(group, command, rounds=1, before=lambda: None, cached=False, status=0):
        benchmark.group = group
        if cached:
            run(command)
            before()
        benchmark.pedantic(run, (command, status), rounds=rounds, warmup_rounds=int(rounds > 1))

    return measure
