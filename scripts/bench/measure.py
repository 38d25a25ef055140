"""Time commands in interleaved rounds, and measure their memory."""

import random
import statistics
import subprocess
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

SYSTEM_PYTHON = "/usr/bin/python3"
# A child starts with its parent's peak, so a small parent must do the measuring.
_PEAK = """\
import posix, sys
_, status, usage = posix.wait4(posix.posix_spawnp(sys.argv[1], sys.argv[1:], posix.environ), 0)
print("\\n", usage.ru_maxrss)
sys.exit(status != 0)
"""


@dataclass
class Job:
    """A command to time. `reset` runs before each run, off the clock."""

    argv: list[str]
    cwd: Path
    env: dict[str, str]
    stdin: bytes = b""
    reset: Callable[[], object] = field(default=lambda: None)

    def run(self, prefix: tuple[str, ...] = ()) -> tuple[float, bytes]:
        """Seconds, and standard output. Any failure ends the benchmark."""
        self.reset()
        started = time.perf_counter()
        done = subprocess.run(
            [*prefix, *self.argv], cwd=self.cwd, env=self.env, input=self.stdin, capture_output=True
        )
        seconds = time.perf_counter() - started
        if done.returncode or b"hubbound: " in done.stderr:
            raise SystemExit(f"{self.argv[:3]} failed:\n{(done.stdout + done.stderr).decode()}")
        return seconds, done.stdout

    def megabytes(self) -> float:
        """The peak resident memory of the largest process."""
        return self.seconds_and_megabytes()[1]

    def seconds_and_megabytes(self) -> tuple[float, float]:
        """The same with the time of that run, for work beside which a Python's start is nothing."""
        seconds, output = self.run((SYSTEM_PYTHON, "-I", "-S", "-c", _PEAK))
        return seconds, int(output.split()[-1]) / 1024


def medians(jobs: Mapping[str, Job], rounds: int, warm_up: bool = True) -> dict[str, float]:
    """Each job's median milliseconds. Every round runs them all, so noise hits them alike.

    Their order changes, since a job is slower after a heavy one.
    """
    if warm_up:
        for job in jobs.values():
            job.run()
    times: dict[str, list[float]] = {name: [] for name in jobs}
    order = random.Random(0)
    for _ in range(rounds):
        for name in order.sample(list(jobs), len(jobs)):
            times[name].append(jobs[name].run()[0] * 1000)
    return {name: statistics.median(values) for name, values in times.items()}
