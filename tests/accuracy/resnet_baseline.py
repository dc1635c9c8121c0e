"""Cross-validated mAP of ImageNet ResNet-50 features of specimen images, with a linear head.

python resnet_baseline.py CORPUS

The head's features, loss and penalty are chosen anew for each fold, by a cross-validation inside
that fold's training fonts. Like the default recipe, it learns from the tags' weights.
"""

import itertools
import sys
from pathlib import Path

import numpy as np
import timm
import torch
from harness import Array
from sklearn.metrics import average_precision_score
from specimens import letter_grid
from study_rows import read_corpus

SIDE = 320
PENALTIES = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0)


def stage_features(files: list[Path]) -> list[torch.Tensor]:
    """The mean activations after the second, third and last stage: (fonts, channels) each."""
    network = timm.create_model(
        "resnet50.a1_in1k", pretrained=True, features_only=True, out_indices=(2, 3, 4)
    ).eval()
    mean, deviation = torch.tensor([0.485, 0.456, 0.406]), torch.tensor([0.229, 0.224, 0.225])
    rows = []
    for file in files:
        pixels = (torch.from_numpy(np.array(letter_grid(file, SIDE))) / 255 - mean) / deviation
        rows.append([stage.mean((2, 3)) for stage in network(pixels[None].permute(0, 3, 1, 2))])
    return [torch.cat(stage) for stage in zip(*rows, strict=True)]


def kernel_of(features: torch.Tensor) -> torch.Tensor:
    roots = features.sqrt()
    standard = (roots - roots.mean(0)) / (roots.std(0) + 0.01 * roots.std())
    kernel = standard @ standard.T
    return kernel / kernel.diag().mean()


def fit(
    kernel: torch.Tensor, logistic: bool, penalty: float, targets: torch.Tensor, known: Array
) -> Array:
    """Every font's scores by ridge or logistic regression on the known fonts, in the dual."""
    y, products = targets[known], kernel[:, known] + 1
    identity = torch.eye(len(y))
    if not logistic:
        alpha = torch.linalg.solve(products[known] + 4 * penalty * identity, y - y.mean(0))
        return np.asarray(products @ alpha + y.mean(0))
    prior = torch.logit(y.mean(0).clamp(0.002, 0.998))
    gram = products[known]
    step = torch.linalg.inv(gram / 4 + penalty * identity)
    alpha = previous = torch.zeros_like(y)
    for i in range(30):
        ahead, previous = alpha + (alpha - previous) * i / (i + 3), alpha
        alpha = ahead - step @ (torch.sigmoid(gram @ ahead + prior) - y + penalty * ahead)
    return np.asarray(torch.sigmoid(products @ alpha + prior))


def main(folder: Path) -> None:
    torch.set_grad_enabled(False)
    corpus = read_corpus(folder)
    folds, targets = corpus.folds, torch.from_numpy(corpus.weights / 100).float().clamp(max=1)
    second, third, last = map(kernel_of, stage_features(corpus.files))
    kernels = {"last stage": last, "third stage": third, "all stages": (second + third + last) / 3}
    settings = list(itertools.product(kernels, (False, True), PENALTIES))

    # Leaving out two folds serves the inner cross-validations of both.
    inner = np.zeros((len(settings), folds.max() + 1, *targets.shape))
    for index, (name, logistic, penalty) in enumerate(settings):
        for a, b in itertools.combinations(np.unique(folds), 2):
            scores = fit(kernels[name], logistic, penalty, targets, (folds != a) & (folds != b))
            inner[index, a, folds == b] = scores[folds == b]
            inner[index, b, folds == a] = scores[folds == a]

    pooled = np.zeros(targets.shape)
    for fold in np.unique(folds):
        known = folds != fold
        precisions = [average_precision_score(corpus.targets[known], s[fold, known]) for s in inner]
        name, logistic, penalty = settings[int(np.argmax(precisions))]
        print(f"fold {fold}: {name}, {'logistic' if logistic else 'ridge'}, penalty {penalty}")
        pooled[~known] = fit(kernels[name], logistic, penalty, targets, known)[~known]
    print(f"ResNet-50 features: mAP {100 * average_precision_score(corpus.targets, pooled):.1f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
