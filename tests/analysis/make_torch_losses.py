"""Writes torch_losses.hpp: PyTorch's loss curve for the problem in deep_sets_test.cpp.

python tests/analysis/make_torch_losses.py > tests/analysis/torch_losses.hpp
"""

import itertools

import torch

EPOCHS, TAGS, SET_SIZES = 40, 5, [3, 7, 1, 12, 5, 9]
WIDTHS = [(128, 128), (128, 128), (128, 128), (128, 256), (256, 256), (256, TAGS)]
counter = itertools.count()


def pattern(rows: int, columns: int, scale: float) -> torch.Tensor:
    """The next numbers of a sequence that C++ can repeat exactly, from -scale to scale."""
    indices = itertools.islice(counter, rows * columns)
    values = [((i * i * 7 + i * 31) % 10007 / 5003 - 1) * scale for i in indices]
    return torch.tensor(values).reshape(rows, columns).requires_grad_()


def main() -> None:
    layers = [(pattern(*shape, 0.2), pattern(1, shape[1], 0.2)) for shape in WIDTHS]
    parts = pattern(sum(SET_SIZES), 128, 0.15).detach()
    targets = (pattern(len(SET_SIZES), TAGS, 1) > 0).float()

    def layer(index: int, x: torch.Tensor) -> torch.Tensor:
        return x @ layers[index][0] + layers[index][1]

    adam = torch.optim.Adam([tensor for pair in layers for tensor in pair])
    schedule = torch.optim.lr_scheduler.OneCycleLR(adam, 1e-3, EPOCHS + 1, cycle_momentum=False)
    # PyTorch ends the rise one step before 30%; this moves it to exactly 30% of EPOCHS.
    schedule._schedule_phases[0]["end_step"] = 0.3 * EPOCHS
    losses = []
    for _ in range(EPOCHS):
        y = layer(2, layer(1, layer(0, parts).relu()).relu())
        pooled = torch.stack([each.mean(0) for each in y.split(SET_SIZES)])
        logits = layer(5, layer(4, layer(3, pooled.tanh()).relu()).relu())
        loss = torch.nn.functional.binary_cross_entropy_with_logits(logits, targets)
        adam.zero_grad()
        torch.autograd.backward(loss)
        adam.step()
        schedule.step()
        losses.append(f"{loss.item():.6f}")
    print(f"// Written by make_torch_losses.py, with PyTorch {torch.__version__.split('+')[0]}.")
    print("#pragma once\n")
    print(f"inline constexpr double torch_losses[] = {{{', '.join(losses)}}};")


if __name__ == "__main__":
    main()
