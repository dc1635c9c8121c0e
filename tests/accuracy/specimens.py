"""Fonts drawn by Pillow (FreeType), which shares no code with glyphsift's own drawing.

python specimens.py CORPUS FOLDER    writes a pangram screenshot FILE.png of every font
"""

import random
import string
import sys
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

PANGRAM = "The Quick Brown Fox\njumps over the lazy dog"


def screenshot(path: Path, size: int) -> Image.Image:
    """The pangram at a font size of so many pixels, as a browser would measure it."""
    font = ImageFont.truetype(path, size)
    spacing = size // 3
    box = ImageDraw.Draw(Image.new("L", (1, 1))).textbbox((0, 0), PANGRAM, font, spacing=spacing)
    image = Image.new("L", (int(box[2] - box[0]) + size, int(box[3] - box[1]) + size), "white")
    corner = (size // 2 - box[0], size // 2 - box[1])
    ImageDraw.Draw(image).text(corner, PANGRAM, "black", font, spacing=spacing)
    return image


def letter_grid(path: Path, side: int) -> Image.Image:
    """All 52 letters in a square of 8 by 7 cells, with capitals two thirds of a cell high."""
    font = ImageFont.truetype(path, 200)
    cap_height = sorted(-font.getbbox(letter, anchor="ls")[1] for letter in "EHIMT")[2]
    font = font.font_variant(size=200 * (side / 7 * 0.66) / cap_height)
    image = Image.new("RGB", (side, side), "white")
    for index, letter in enumerate(string.ascii_letters):
        place = ((index % 8 + 0.5) * side / 8, (index // 8 + 0.75) * side / 7)
        ImageDraw.Draw(image).text(place, letter, "black", font, anchor="ms")
    return image


def main(corpus: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    sizes = random.Random(0)
    for path in sorted((corpus / "fonts").iterdir()):
        screenshot(path, sizes.randint(40, 150)).save(folder / f"{path.name}.png", compress_level=1)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
