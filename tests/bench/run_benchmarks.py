"""Times glyphsift and its peers on the same work and all cores, and prints a Markdown table."""

import argparse
import csv
import importlib
import multiprocessing
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import version
from pathlib import Path

import numpy as np
from harness import CORES, Bench, Row

NAMES = sorted(path.stem.removesuffix("_rows") for path in Path(__file__).parent.glob("*_rows.py"))
PEERS = ["pillow", "opencv-python-headless", "torch", "scikit-learn", "faiss-cpu"]


def favour_the_peers() -> None:
    """For the processes that start from now on: glibc keeps its memory, and BLAS picks its code."""
    os.environ["MALLOC_TRIM_THRESHOLD_"] = os.environ["MALLOC_MMAP_THRESHOLD_"] = str(1 << 30)
    for name in ["OPENBLAS_CORETYPE", "OMP_WAIT_POLICY"]:
        os.environ.pop(name, None)


def smaller_corpus(corpus: Path, count: int, folder: Path) -> Path:
    """A copy with `count` fonts, evenly spread over the list."""
    header, *fonts = csv.reader((corpus / "folds.csv").read_text("utf-8").splitlines())
    kept = fonts[:: max(len(fonts) // count, 1)][:count]
    families = {font[header.index("family")] for font in kept}
    tags = csv.reader((corpus / "tags.csv").read_text("utf-8").splitlines())
    tables = {"folds.csv": [header, *kept], "tags.csv": [row for row in tags if row[0] in families]}
    (folder / "fonts").mkdir(parents=True)
    for name, table in tables.items():
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(table)
    shutil.copy(corpus / "vocabulary.txt", folder)
    for font in kept:
        shutil.copy(corpus / "fonts" / font[header.index("file")], folder / "fonts")
    return folder


def measure(name: str, bench: Bench) -> list[Row]:
    rows: list[Row] = importlib.import_module(f"{name}_rows").measure(bench)
    return rows


def duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{1000 * seconds:.1f} ms"


def cells_of(row: Row, product_rate: float) -> list[str]:
    cells = [row.work, row.peer, duration(row.peer_seconds)]
    for seconds in row.our_seconds:
        cells += [duration(seconds), f"{row.peer_seconds / seconds:.1f}x"]
    work = row.multiply_adds
    cells.append("" if work is None else f"{work / row.our_seconds[0] / product_rate:.0%}")
    return [*cells, row.agreement if row.agrees else f"**DISAGREES:** {row.agreement}"]


def print_table(rows: list[Row], bench: Bench) -> None:
    side = 1536
    product_rate = side**3 / bench.workload("square", [np.ones((side, side))]).seconds[0]
    header = ["Work", "Peer", "Peer's time"]
    for isa in bench.isas:
        header += [f"Ours ({isa})", "Ratio"]
    header += ["Of the float limit", "Agreement"]
    for cells in [header, ["---"] * len(header), *(cells_of(row, product_rate) for row in rows)]:
        print("|", " | ".join(cells), "|")
    print(f"\n{CORES} cores;", ", ".join(f"{peer} {version(peer)}" for peer in PEERS) + ".")
    print(
        f"The float limit is the rate of our matrix product, {2e-9 * product_rate:.0f} GFLOP/s.",
        "Work counts as the plain method's arithmetic, so skipping and integers can pass it.",
    )


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"of {', '.join(NAMES)}; by default all")
    parser.add_argument("--build", type=Path, required=True, help="the build folder")
    parser.add_argument("--corpora", type=Path, required=True, help="holds impressions/")
    parser.add_argument("--fonts", type=int, help="use only this many fonts of impressions/")
    parser.add_argument("--isas", help="as avx512,avx2; by default the widest, and AVX2 below it")
    arguments = parser.parse_args()
    if unknown := sorted(set(arguments.rows) - set(NAMES)):
        parser.error(f"no rows are named {', '.join(unknown)}: choose from {', '.join(NAMES)}")
    if not (arguments.corpora / "impressions" / "folds.csv").is_file():
        parser.error(f"{arguments.corpora} has no impressions/folds.csv")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    build, corpora = arguments.build.resolve(), arguments.corpora.resolve()
    widest = subprocess.check_output([build / "bench"], text=True).strip()
    isas = (arguments.isas or widest.replace("avx512", "avx512,avx2")).split(",")
    rows: list[Row] = []
    with tempfile.TemporaryDirectory(dir=build) as scratch:
        corpus = corpora / "impressions"
        if arguments.fonts:
            corpus = smaller_corpus(corpus, arguments.fonts, Path(scratch) / "impressions")
        bench = Bench(build, corpora, corpus, Path(scratch), isas, dict(os.environ))
        favour_the_peers()
        for name in arguments.rows or NAMES:
            print(f"measuring {name}", file=sys.stderr)
            # A fresh process each, so that no peer's threads or memory burden the next.
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                rows += process.submit(measure, name, bench).result()
        print_table(rows, bench)
    return 0 if all(row.agrees for row in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
