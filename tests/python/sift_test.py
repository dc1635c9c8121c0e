"""`glyphsift sift` against OpenCV, on real letters and a photograph."""

import csv
import os
import subprocess
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np
import pytest
from opencv_sift import compare, features_of, sample_letters
from PIL import Image
from sklearn.datasets import load_sample_image


def our_features(images, folder, *options):
    files = [str(folder / f"{index}.png") for index in range(len(images))]
    for image, file in zip(images, files, strict=True):
        Image.fromarray(image).save(file)
    output = subprocess.check_output([os.environ["GLYPHSIFT"], "sift", *files, *options], text=True)
    header, *rows = csv.reader(output.splitlines())
    assert header == ["file", "x", "y", "size", "angle", *(f"d{i}" for i in range(128))]
    by_file = defaultdict(list)
    for file, *numbers in rows:
        by_file[file].append(numbers)
    tables = [np.array(by_file[file], float).reshape(-1, 132) for file in files]
    return [(table[:, :4], table[:, 4:]) for table in tables]


@pytest.fixture
def fonts():
    if not os.environ.get("GLYPHSIFT_TEST_DATA"):
        pytest.skip("needs GLYPHSIFT_TEST_DATA")
    return sorted(Path(os.environ["GLYPHSIFT_TEST_DATA"], "corpus/impressions/fonts").iterdir())


@pytest.mark.parametrize("binary", [False, True])
def test_real_letters(fonts, tmp_path, binary):
    letters = sample_letters(fonts, 150, 96)
    if binary:
        letters = [np.where(letter < 128, 0, 255).astype(np.uint8) for letter in letters]
    agreement = compare(our_features(letters, tmp_path), map(features_of, letters))
    print(f"{len(letters)} letters: {agreement}")
    assert len(letters) >= 500
    assert agreement.holds(), agreement


@pytest.mark.parametrize(("layers", "sigma"), [(1, 1.6), (2, 1.2), (5, 2.2)])
def test_other_layers_and_sigmas(fonts, tmp_path, layers, sigma):
    letters = sample_letters(fonts, 25, 96)
    ours = our_features(letters, tmp_path, "--layers", str(layers), "--sigma", str(sigma))
    agreement = compare(ours, [features_of(letter, layers, sigma) for letter in letters])
    print(agreement)
    assert agreement.holds(), agreement


def test_colour_photograph(tmp_path):
    photograph = load_sample_image("china.jpg")
    grey = cv2.cvtColor(photograph, cv2.COLOR_RGB2GRAY)
    agreement = compare(our_features([photograph], tmp_path), [features_of(grey)])
    print(agreement)
    assert agreement.holds(), agreement


def test_unreadable_file_is_reported_and_the_rest_listed(tmp_path):
    Image.fromarray(load_sample_image("flower.jpg")).save(tmp_path / "good.png")
    call = [Path(os.environ["GLYPHSIFT"]).resolve(), "sift", "missing.png", "good.png"]
    result = subprocess.run(call, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert result.returncode == 1
    assert "missing.png" in result.stderr
    assert "\ngood.png," in result.stdout
