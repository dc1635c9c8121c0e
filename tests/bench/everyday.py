"""Times the everyday commands from process start. They have no peer.

python everyday.py GLYPHSIFT CORPORA
"""

import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import timed


def main(glyphsift: Path, corpora: Path, scratch: Path) -> None:
    corpus = corpora / "impressions"
    fonts = sorted((corpus / "fonts").iterdir())
    sample = fonts[:: len(fonts) // 20]

    def seconds(*words: str | Path) -> float:
        environment = {**os.environ, "XDG_CACHE_HOME": str(scratch)}
        command = [glyphsift, *words]
        return timed(
            lambda: subprocess.run(command, env=environment, capture_output=True, check=True)
        )[0]

    def report(work: str, times: list[float]) -> None:
        median, most = 1000 * statistics.median(times), 1000 * max(times)
        print(f"| {work} | {len(times)} | {median:,.0f} | {most:,.0f} |", flush=True)

    print("| Command | Runs | Median, ms | Slowest, ms |\n|---|---|---|---|")
    report("`predict`, one font", [seconds("predict", font) for font in sample])
    page = scratch / "page.html"
    report("`explain`, one font", [seconds("explain", font, "-o", page) for font in sample])
    search = ("search", corpus / "fonts")
    report(f"`search`, {len(fonts):,} fonts, the first time", [seconds(*search, "--tags", "calm")])
    report("`search --tags`, cached", [seconds(*search, "--tags", "calm -stiff") for _ in sample])
    report("`search --like`, cached", [seconds(*search, "--like", font) for font in sample])
    report("`study`, default recipe", [seconds("study", corpus, "-o", scratch / "study")])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(sys.argv[2]), Path(folder))
