"""`glyphsift study --recipe paper` against Pillow, OpenCV, PyTorch and scikit-learn.

The peers are spared their imports, the compiling of the network, and all writing of files. Our
time for training also covers scoring the test fonts and saving the model.
"""

import csv
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from harness import Array, Bench, Row, timed
from opencv_pool import parts_of_font, start_pool
from sklearn.cluster import KMeans, SpectralBiclustering
from sklearn.manifold import TSNE
from sklearn.metrics import average_precision_score
from torch_deep_sets import DeepSets, Examples, Loss, multiply_adds_per_font, train

EPOCHS, WORDS = 100, 64
PARENT_TAGS = ["/Sans", "/Serif", "/Slab", "/Script"]  # Each weighs the sum of its children.


def table_in(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


@dataclass
class Corpus:
    files: list[Path]
    tags: list[str]
    weights: Array  # (fonts, tags)
    folds: Array  # (fonts)

    @property
    def targets(self) -> Array:
        return self.weights >= 50

    @property
    def tested(self) -> Array:
        return np.equal(self.folds, 0)

    def mean_precision(self, scores: Array) -> float:
        """On the test fonts, over the tags that any of them has, in points."""
        truth = self.targets[self.tested]
        present = truth.any(0)
        return 100 * float(
            average_precision_score(truth[:, present], scores[self.tested][:, present])
        )


def read_corpus(folder: Path) -> Corpus:
    fonts = table_in(folder / "folds.csv")
    families = [font["family"] for font in fonts]
    tags = (folder / "vocabulary.txt").read_text("utf-8").splitlines()
    weights = np.zeros((len(fonts), len(tags)))
    for family, tag, weight in csv.reader((folder / "tags.csv").read_text("utf-8").splitlines()):
        for name in {tag, *({tag.rpartition("/")[0]} & set(PARENT_TAGS))} & set(tags):
            weights[families.index(family), tags.index(name)] += float(weight)
    folds = np.array([int(font["fold"]) for font in fonts])
    return Corpus([folder / "fonts" / font["file"] for font in fonts], tags, weights, folds)


def read_scores(path: Path, corpus: Corpus) -> Array:
    fonts = {file.name: index for index, file in enumerate(corpus.files)}
    scores = np.zeros(corpus.targets.shape)
    for row in table_in(path):
        scores[fonts[Path(row["file"]).name], corpus.tags.index(row["tag"])] = float(row["score"])
    return scores


def faster_mode(examples: Examples, tags: int) -> tuple[str, DeepSets, Loss]:
    """An untrained network with its eager or compiled loss, whichever trains faster."""
    model = DeepSets(tags)
    untrained = {name: value.clone() for name, value in model.state_dict().items()}
    modes: dict[str, Loss] = {
        "eager": model.loss,
        "compiled": torch.compile(model.loss, dynamic=False),
    }
    mode = min(modes, key=lambda name: timed(lambda: train(model, modes[name], examples, 3), 3)[0])
    model.load_state_dict(untrained)
    return mode, model, modes[mode]


def analyse(model: DeepSets, parts: Array, offsets: Array, corpus: Corpus) -> float:
    """All that follows training. Returns the mean average precision."""
    spans = [slice(begin, end) for begin, end in pairwise(offsets)]
    logits, norms = zip(
        *(model.judge(torch.from_numpy(parts[span])) for span in spans), strict=True
    )
    words = KMeans(WORDS, init="random", n_init=1, max_iter=20, random_state=0).fit_predict(parts)
    histograms = np.array(
        [np.bincount(words[span], norm, WORDS) for span, norm in zip(spans, norms, strict=True)]
    )
    medians = np.array([np.median(histograms[has], 0) for has in corpus.targets.T if has.any()])
    SpectralBiclustering((8, 7), random_state=0).fit((medians - medians.mean(0)).T)
    TSNE(perplexity=min(30, (len(medians) - 1) / 3), random_state=0).fit(medians)
    return corpus.mean_precision(np.array(logits))


def peer_study(corpus: Corpus) -> tuple[dict[str, float], str, float]:
    """The seconds of each stage, the mode of PyTorch, and the mean average precision."""
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    seconds = {}
    with start_pool([]) as pool:
        seconds["extract"], by_font = timed(lambda: pool.map(parts_of_font, corpus.files, 1))
    seconds["join"], parts = timed(
        lambda: torch.nn.functional.normalize(torch.from_numpy(np.concatenate(by_font)).float())
    )
    offsets = np.cumsum([0, *map(len, by_font)])
    examples = Examples(parts, offsets, ~corpus.tested, corpus.targets)
    mode, model, loss = faster_mode(examples, len(corpus.tags))
    seconds["train"], _ = timed(lambda: train(model, loss, examples, EPOCHS))
    seconds["analyse"], precision = timed(lambda: analyse(model, parts.numpy(), offsets, corpus))
    return seconds, mode, precision


def measure(bench: Bench) -> list[Row]:
    corpus = read_corpus(bench.impressions)
    ours = bench.command("study", bench.impressions, "--recipe", "paper", "-o", "out")
    precision = corpus.mean_precision(read_scores(ours.folders[0] / "out/predictions.csv", corpus))
    peer_seconds, mode, peer_precision = peer_study(corpus)

    # One seed on one fold: the two differ by chance, and more so on fewer fonts.
    agrees = abs(precision - peer_precision) <= 60 / np.sqrt(corpus.tested.sum())
    agreement = f"mAP on fold 0: {precision:.1f} against {peer_precision:.1f}"

    def stage_row(stage: str, work: str, peer: str, multiply_adds: float | None = None) -> Row:
        timings = [table_in(folder / "out/timings.csv") for folder in ours.folders]
        seconds = [
            sum(float(r["seconds"]) for r in rows if r["stage"] == stage) for rows in timings
        ]
        return Row(work, peer, peer_seconds[stage], seconds, agreement, agrees, multiply_adds)

    training = EPOCHS * (~corpus.tested).sum() * multiply_adds_per_font(len(corpus.tags))
    return [
        stage_row("extract", f"Drawing and SIFT, {len(corpus.files):,} fonts", "Pillow, OpenCV"),
        stage_row(
            "train", f"Training the paper's network, {EPOCHS} epochs", f"PyTorch, {mode}", training
        ),
        Row(
            f"The whole paper study, in {ours.peak_bytes / 1e6:.0f} MB",
            "All of them",
            sum(peer_seconds.values()),
            ours.seconds,
            agreement,
            agrees,
        ),
    ]
