"""Compare every letter of every font with FreeType's unhinted rendering at 128 px.

    freetype_agreement.py MEASURE_INPUTS FOLDER...

A letter agrees if the intersection over union of the two coverages is at least 0.9. Fails if fewer
than 99.9% do.
"""

import io
import subprocess
import sys
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import freetype
import numpy as np
from numpy.typing import NDArray

Placed = tuple[int, int, NDArray[np.uint8]]  # The left column, the top row (y up), and coverage.


def overlap(a: Placed, b: Placed) -> float:
    left, top = min(a[0], b[0]), max(a[1], b[1])
    width = max(x + ink.shape[1] for x, _, ink in (a, b)) - left
    height = top - min(y - ink.shape[0] for _, y, ink in (a, b))
    both = np.zeros((2, height, width), np.uint8)
    for canvas, (x, y, ink) in zip(both, (a, b), strict=True):
        canvas[top - y :, x - left :][: ink.shape[0], : ink.shape[1]] = ink
    return float(np.minimum(*both).sum() / np.maximum(*both).sum())


def freetype_glyph(face: Any, character: int) -> Placed:
    flags = freetype.FT_LOAD_RENDER | freetype.FT_LOAD_NO_HINTING | freetype.FT_LOAD_NO_BITMAP
    face.load_glyph(face.get_char_index(character), flags)
    glyph = face.glyph
    bitmap = glyph.bitmap
    if bitmap.rows * bitmap.width == 0:
        return 0, 0, np.zeros((0, 0), np.uint8)
    rows = np.ctypeslib.as_array(bitmap._FT_Bitmap.buffer, (bitmap.rows, bitmap.pitch))
    return glyph.bitmap_left, glyph.bitmap_top, rows[:, : bitmap.width]


def compare(tool: str, font: Path) -> Iterator[tuple[float, int]]:
    """(overlap, character) for each letter that either side draws."""
    face = freetype.Face(str(font))
    face.set_pixel_sizes(0, 128)
    letters = [
        c for c, glyph in face.get_chars() if glyph and unicodedata.category(chr(c))[0] == "L"
    ]
    request = " ".join(map(str, letters)).encode()
    drawn = subprocess.run(
        [tool, "glyphs", font], input=request, stdout=subprocess.PIPE, check=False
    )
    output = io.BytesIO(drawn.stdout)
    for character in letters:
        line = output.readline()
        if not line or line.startswith(b"refused"):
            yield 0.0, character
            continue
        left, top, width, height = map(int, line.split())
        ours = 255 - np.frombuffer(output.read(width * height), np.uint8).reshape(height, width)
        theirs = freetype_glyph(face, character)
        if ours.any() or theirs[2].any():
            yield overlap((left, top, ours), theirs), character


def main(tool: str, folders: list[str]) -> int:
    letters = misses = 0
    for folder in folders:
        fonts = sorted(Path(folder).glob("*.[ot]tf"))
        before = letters, misses
        for font in fonts:
            scores = list(compare(tool, font))
            low = [letter for letter in scores if letter[0] < 0.9]
            letters += len(scores)
            misses += len(low)
            if low:
                score, character = min(low)
                print(f"  {font.name}: {len(low)} differ, most U+{character:04X} ({score:.2f})")
        print(f"{folder}: {len(fonts)} fonts, {letters - before[0]} letters, ", end="")
        print(f"{misses - before[1]} differ")
    print(f"{100 * (1 - misses / letters):.3f}% of {letters} letters agree")
    return int(misses > letters / 1000)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    sys.exit(main(sys.argv[1], sys.argv[2:]))
