"""What a benchmark is written with.

A file NAME_rows.py in this folder defines `measure(bench: Bench) -> list[Row]`. It runs in a
process of its own, times the peer there, and gets our side from `bench.command` (the glyphsift
command) or `bench.workload` (library code: see workload.hpp).
"""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Result = TypeVar("Result")

CORES = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1

# A child's peak memory starts from its parent's, so a small process stands between.
LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)
"""


@dataclass
class Row:
    work: str
    peer: str
    peer_seconds: float
    our_seconds: list[float]  # One for each of Bench.isas.
    agreement: str
    agrees: bool
    multiply_adds: float | None = None  # Of the plain method, where that is known.


@dataclass
class Run:
    """Our side of a row: its times on each of Bench.isas, and what the first of them gave."""

    seconds: list[float]
    outputs: list[Array] = field(default_factory=list)
    peak_bytes: int = 0
    folders: list[Path] = field(default_factory=list)  # Where each run of a command worked.


@dataclass
class Bench:
    build: Path
    corpora: Path
    impressions: Path  # The corpus of that name, or the part of it that --fonts asks for.
    scratch: Path
    isas: list[str]
    environment: dict[str, str]  # The caller's own: only the peers get a tuned one.

    def command(self, *words: str | Path) -> Run:
        """Times the glyphsift command from process start, in an empty working folder."""
        run = Run([])
        for isa in self.isas:
            folder = self.scratch / f"command-{isa}"
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            launch = [sys.executable, "-c", LAUNCHER, self.build / "glyphsift", *words]
            seconds, peak = self._call(launch, isa, folder).split()
            run.seconds.append(float(seconds))
            run.folders.append(folder)
            run.peak_bytes = run.peak_bytes or int(peak) * (1 if sys.platform == "darwin" else 1024)
        return run

    def workload(self, name: str, inputs: Sequence[Array], *numbers: int) -> Run:
        """Times library code on matrices of bytes or floats."""
        given, taken = self.scratch / "input", self.scratch / "output"
        write_matrices(given, inputs)
        run = Run([])
        for isa in self.isas:
            self._call([self.build / "bench", name, given, taken, *numbers], isa, self.scratch)
            *outputs, seconds = read_matrices(taken)
            run.seconds.append(seconds.item())
            run.outputs = run.outputs or outputs
        return run

    def fonts(self) -> list[Path]:
        return sorted((self.impressions / "fonts").iterdir())

    def _call(self, words: Sequence[object], isa: str, folder: Path) -> str:
        environment = {**self.environment, "GLYPHSIFT_ISA": isa}
        texts = [str(word) for word in words]
        return subprocess.check_output(texts, cwd=folder, env=environment, text=True)


def timed(work: Callable[[], Result], repeats: int = 1) -> tuple[float, Result]:
    """The shortest time of several runs, and the last result."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def write_matrices(path: Path, matrices: Sequence[Array]) -> None:
    with path.open("wb") as file:
        for matrix in matrices:
            values = matrix if matrix.dtype == np.uint8 else matrix.astype(np.float32)
            file.write(np.array([values.itemsize, *values.shape], np.uint64).tobytes())
            file.write(values.tobytes() + bytes(-values.nbytes % 8))


def read_matrices(path: Path) -> list[Array]:
    matrices = []
    with path.open("rb") as file:
        while header := file.read(24):
            size, rows, columns = np.frombuffer(header, np.uint64).tolist()
            values = np.frombuffer(file.read(size * rows * columns), "u1" if size == 1 else "f4")
            file.read(-values.nbytes % 8)
            matrices.append(values.reshape(rows, columns))
    return matrices
