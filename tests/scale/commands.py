"""Times the commands from process start, on everyday inputs and on large ones. They have no peer.

python commands.py BUILD CORPORA CJK_COLLECTION [GROUP...]
"""

import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import ascii_letters

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from timing import watch

Words = Sequence[object]


@dataclass
class Setting:
    build: Path
    corpora: Path
    collection: Path
    scratch: Path

    @property
    def corpus(self) -> Path:
        return self.corpora / "impressions"

    def sample(self) -> list[Path]:
        fonts = sorted((self.corpus / "fonts").iterdir())
        return fonts[:: len(fonts) // 10]

    def report(self, inputs: str, *calls: Words) -> None:
        """One row for several calls of one command."""
        runs = [watch(self.scratch, self.build / "glyphsift", *words) for words in calls]
        seconds = [run.seconds for run in runs]
        cells = [f"`{calls[0][0]}`", inputs, f"{statistics.median(seconds):.2f}"]
        cells += [f"{max(seconds):.2f}", f"{max(run.own_bytes for run in runs) / 1e6:.0f}"]
        print("|", " | ".join(cells), "|", flush=True)

    def report_readers(self, inputs: str, paths: Sequence[str | Path]) -> None:
        self.report(inputs, *(["predict", path] for path in paths))
        for command, output in [("explain", "page.html"), ("trace", "trace"), ("dump", "dump")]:
            self.report(inputs, *([command, path, "-o", self.scratch / output] for path in paths))

    def stand_in(self, count: int) -> Path:
        folder = self.scratch / f"stand-in-{count}"
        make: list[str | Path] = [
            self.build / "stand-in",
            "corpus",
            self.corpus,
            str(count),
            folder,
        ]
        subprocess.run(make, check=True)
        return folder


def time_fonts(setting: Setting) -> None:
    distressed = setting.scratch / "distressed.ttf"
    make: list[str | Path] = [
        setting.build / "stand-in",
        "distressed",
        setting.sample()[0],
        distressed,
    ]
    subprocess.run(make, check=True)
    cases: dict[str, Sequence[str | Path]] = {
        "an everyday font": setting.sample(),
        f"a distressed font of {distressed.stat().st_size / 1e6:.0f} MB": [distressed] * 3,
        "a face of a CJK collection": [f"{setting.collection}#{face}" for face in range(3)],
    }
    for inputs, fonts in cases.items():
        setting.report_readers(inputs, fonts)
        picture, completed = setting.scratch / "text.png", setting.scratch / "completed.ttf"
        render = ["--text", "Hamburgefonstiv", "-o", picture]
        setting.report(inputs, *(["render", font, *render] for font in fonts))
        # Only letters: a CJK face has no glyph id to spare for the hyphen.
        complete = ["--remake", "--letters", ascii_letters, "-o", completed]
        setting.report(inputs, *(["complete", font, *complete] for font in fonts))


def photograph_of(font: Path, path: Path) -> Path:
    """12 megapixels: a few lines on unevenly lit, grainy paper, as a JPEG."""
    page = Image.new("L", (4000, 3000), 225)
    text = "Quick zephyrs blow,\nvexing daft Jim.\nSphinx of black quartz,\njudge my vow."
    ImageDraw.Draw(page).text((200, 500), text, 30, ImageFont.truetype(font, 320), spacing=160)
    light = np.linspace(0.8, 1, 4000) * np.array(page)
    grain = np.random.default_rng(0).normal(0, 4, light.shape)
    Image.fromarray((light + grain).clip(0, 255).astype(np.uint8)).convert("RGB").save(path)
    return path


def letter_images_of(font: Path, folder: Path) -> Path:
    """As large as MyFonts' largest, with its wide blank margin."""
    folder.mkdir()
    for letter in ascii_letters:
        image = Image.new("L", (2185, 720), 255)
        ImageDraw.Draw(image).text((20, 0), letter, 0, ImageFont.truetype(font, 560))
        image.save(folder / f"{letter * 2 if letter.isupper() else letter}.png")
    return folder


def time_pictures(setting: Setting) -> None:
    photograph = photograph_of(setting.sample()[0], setting.scratch / "photograph.jpg")
    letters = letter_images_of(setting.sample()[0], setting.scratch / "letters")
    cases = {
        "a photograph of 12 megapixels": (photograph, [photograph]),
        "52 letters of 2,185 x 720 px": (letters, sorted(letters.iterdir())),
    }
    for inputs, (source, images) in cases.items():
        setting.report_readers(inputs, [source] * 3)
        setting.report(inputs, *[["sift", *images]] * 3)


def time_search(setting: Setting, library: Path) -> None:
    search, inputs = ("search", library), f"{len(list(library.iterdir())):,} fonts"
    setting.report(f"{inputs}, the first time", [*search, "--tags", "calm"])
    setting.report(f"{inputs}, by tags", *[[*search, "--tags", "calm -stiff"]] * 5)
    setting.report(f"{inputs}, by likeness", *([*search, "--like", f] for f in setting.sample()))


def time_stages(setting: Setting, corpus: Path, inputs: str) -> Path:
    """With the default recipe. Returns the model."""
    parts, model, out = (
        setting.scratch / name for name in ["parts", "model", corpus.name + ".out"]
    )
    setting.report(inputs, ["extract", corpus, "-o", parts])
    setting.report(inputs, ["train", parts, "-o", model])
    for stage in ["evaluate", "analyze"]:
        setting.report(inputs, [stage, parts, "--model", model, "-o", out])
    setting.report(inputs, ["report", out, "--parts", parts])
    return model


def time_studies(setting: Setting) -> None:
    out = setting.scratch / "study"
    setting.report("the Latin corpus", ["study", setting.corpus, "-o", out])
    setting.report("that study", ["verify", out])
    model = time_stages(setting, setting.stand_in(1000), "1,000 stand-in fonts, 483 tags")
    fonts, page = setting.sample(), setting.scratch / "page.html"
    setting.report("483 tags", *(["predict", font, "--model", model] for font in fonts))
    setting.report("483 tags", *(["explain", f, "--model", model, "-o", page] for f in fonts))


def time_generators(setting: Setting) -> None:
    fonts, model = setting.corpora / "devanagari", setting.scratch / "generator.safetensors"
    inputs = f"{len(list((fonts / 'fonts').iterdir()))} Devanagari fonts"
    train = ["train-generator", fonts, "--script", "devanagari", "--hold-out", 0, "-o", model]
    setting.report(f"{inputs}, 500 steps", [*train, "--steps", 500])
    setting.report("a fifth of them", ["evaluate-generator", fonts, "--model", model, "--fold", 0])
    compare = ["compare", fonts, "--epochs", 1, "-o", setting.scratch / "comparison"]
    setting.report(f"{inputs}, one epoch", compare)


GROUPS: dict[str, Callable[[Setting], None]] = {
    "fonts": time_fonts,
    "pictures": time_pictures,
    "studies": time_studies,
    "generators": time_generators,
    "search": lambda setting: time_search(setting, setting.corpus / "fonts"),
    "library": lambda setting: time_search(setting, setting.stand_in(10_000) / "fonts"),
}

if __name__ == "__main__":
    build, corpora, collection = (Path(word).resolve() for word in sys.argv[1:4])
    print("| Command | Input | Median, s | Slowest, s | Memory, MB |\n|---|---|---|---|---|")
    for group in sys.argv[4:] or GROUPS:
        with tempfile.TemporaryDirectory(dir=build) as folder:
            GROUPS[group](Setting(build, corpora, collection, Path(folder)))
