"""Letters drawn by Pillow, OpenCV's features of them, and how far ours agree."""

import string
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

Array = NDArray[Any]
Features = tuple[Array, Array]  # Rows of x, y, size and angle; rows of 128 bytes.


def draw_letters(path: Path, cap_height: int, letters: str = string.ascii_letters) -> list[Array]:
    """Dark on white, with a margin of a quarter of the capitals' height, as glyphsift draws."""
    probe = ImageFont.truetype(path, 500, layout_engine=ImageFont.Layout.BASIC)
    tops = [-probe.getbbox(capital, anchor="ls")[1] for capital in "HEFTI"]
    font = probe.font_variant(size=500 * cap_height / float(np.median(tops)))
    margin = cap_height // 4
    images = []
    for letter in letters:
        left, top, right, bottom = map(int, font.getbbox(letter))
        image = Image.new("L", (right - left + 2 * margin, bottom - top + 2 * margin), 255)
        ImageDraw.Draw(image).text((margin - left, margin - top), letter, 0, font)
        images.append(np.asarray(image))
    return images


def sample_letters(fonts: list[Path], font_count: int, cap_height: int) -> list[Array]:
    """Four letters from each of some fonts that are spread over the list."""
    chosen = fonts[:: max(len(fonts) // font_count, 1)][:font_count]
    return [
        image
        for index, font in enumerate(chosen)
        for image in draw_letters(font, cap_height, string.ascii_letters[index % 13 :: 13])
    ]


def features_of(image: Array, layers: int = 3, sigma: float = 1.6) -> Features:
    detector = cv2.SIFT.create(nOctaveLayers=layers, sigma=sigma)
    keypoints, descriptors = detector.detectAndCompute(image, None)
    places = np.array([(*point.pt, point.size, point.angle) for point in keypoints]).reshape(-1, 4)
    return places, descriptors if keypoints else np.empty((0, 128), np.float32)


@dataclass
class Agreement:
    keypoints: int  # OpenCV's.
    found: float  # The share of those that we have within 0.5 px, 5% in size and 3 degrees.
    extra: float  # The share of ours that match none.
    alike: float  # The share of matches whose descriptors have a cosine of at least 0.99.

    def holds(self) -> bool:
        return self.found >= 0.98 and self.extra <= 0.02 and self.alike >= 0.99

    def __str__(self) -> str:
        return (
            f"{self.found:.2%} of {self.keypoints:,} keypoints found, {self.extra:.2%} extra, "
            f"{self.alike:.2%} of descriptors alike"
        )


def compare(ours: Iterable[Features], theirs: Iterable[Features]) -> Agreement:
    cosines: list[float] = []
    matched: list[bool] = []
    total = 0
    for (places, descriptors), reference in zip(ours, theirs, strict=True):
        used = np.zeros(len(places), bool)
        for (x, y, size, angle), wanted in zip(*reference, strict=True):
            total += 1
            distances = np.hypot(places[:, 0] - x, places[:, 1] - y)
            turns = np.abs((places[:, 3] - angle + 180) % 360 - 180)
            close = (distances <= 0.5) & (np.abs(places[:, 2] / size - 1) <= 0.05) & (turns <= 3)
            used |= close
            if close.any():
                got = descriptors[np.where(close, distances + turns, np.inf).argmin()].astype(float)
                cosines.append(got @ wanted / np.linalg.norm(got) / np.linalg.norm(wanted))
        matched += used.tolist()
    alike = float(np.mean(np.array(cosines) >= 0.99))
    return Agreement(total, len(cosines) / total, 1 - float(np.mean(matched)), alike)
