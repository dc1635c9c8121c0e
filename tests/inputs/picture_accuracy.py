"""Measure how well text is sized in screenshots that Pillow draws, at 40 to 150 px.

    picture_accuracy.py MEASURE_INPUTS CORPUS SCRATCH_FOLDER [FOLDS]

The constants of the line finder were chosen on fold 0, so FOLDS is 1234 unless given.
"""

import csv
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

TEXTS = {
    "sentence": ["The quick brown fox jumps over the lazy dog"],
    "two lines": ["Sphinx of black quartz,", "judge my vow"],
    "lower case": ["pack my box with five dozen liquor jugs"],
    "capitals": ["THE FIVE BOXING WIZARDS JUMP QUICKLY"],
}


def draw_screenshot(font: Path, lines: list[str], size: int, path: Path) -> int:
    """Returns the first line's baseline."""
    face = ImageFont.truetype(font, size)
    width = int(max(face.getlength(line) for line in lines)) + 2 * size
    image = Image.new("L", (width, size * (2 * len(lines) + 1)), 255)
    leading = round(1.2 * max(size, face.getbbox("Hhjgy")[3] - face.getbbox("Hhjgy")[1]))
    for row, line in enumerate(lines):
        ImageDraw.Draw(image).text((size, 2 * size + row * leading), line, 0, face, "ls")
    image.save(path, compress_level=1)
    return 2 * size


def main(tool: str, corpus: Path, scratch: Path, folds: str) -> None:
    scratch.mkdir(parents=True, exist_ok=True)
    with (corpus / "folds.csv").open(encoding="utf-8") as file:
        fonts = [
            corpus / "fonts" / row["file"] for row in csv.DictReader(file) if row["fold"] in folds
        ]
    print(
        "text,fonts,lines right %,letters found,cap error median %,90th %,baseline median %,90th %"
    )
    for turn, (name, lines) in enumerate(TEXTS.items()):
        chosen = fonts[turn :: len(TEXTS)]
        sizes = np.array([random.Random(font.name).randint(40, 150) for font in chosen])
        request, baselines = "", []
        for font, size in zip(chosen, sizes, strict=True):
            picture = scratch / f"{font.stem}.png"
            baselines.append(draw_screenshot(font, lines, int(size), picture))
            request += f"{font}\n{picture}\n"
        output = subprocess.check_output([tool, "pictures"], input=request, text=True)
        ems, found_lines, letters, baseline, cap = np.loadtxt(output.splitlines()).T
        errors = [
            100 * np.abs(e) / (ems * sizes) for e in (cap - ems * sizes, baseline - baselines)
        ]
        figures = ",".join(f"{value:.1f}" for e in errors for value in np.percentile(e, [50, 90]))
        print(
            f"{name},{len(chosen)},{100 * np.mean(found_lines == len(lines)):.1f},"
            f"{np.median(letters):.0f} of {sum(c.isalpha() for c in ''.join(lines))},{figures}"
        )


if __name__ == "__main__":
    if len(sys.argv) not in (4, 5):
        sys.exit(__doc__)
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]), "".join(sys.argv[4:]) or "1234")
