"""One training step of the networks that draw letters, against PyTorch with fused Adam.

PyTorch starts from our weights and gets the same batch, so the losses of the steps must agree.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import torch
from harness import Array, Bench, Row, Run, timed
from torch import Tensor, nn
from torch.nn import functional

STEPS, BATCH, RATE = 12, 32, 1e-5
CHARACTERS, STYLES = 64, 8

Weights = Iterator[Array]


def parameter(values: Array) -> nn.Parameter:
    return nn.Parameter(torch.from_numpy(values.copy()))


def dense(weights: Weights) -> nn.Linear:
    layer = nn.Linear(1, 1)
    layer.weight, layer.bias = parameter(next(weights).T), parameter(next(weights)[0])
    return layer


def convolution(weights: Weights, size: int = 3, stride: int = 1, padding: int = 0) -> nn.Conv2d:
    layer, weight = nn.Conv2d(1, 1, size, stride, padding), next(weights)
    layer.weight = parameter(weight.reshape(size, size, -1, weight.shape[1]).transpose(3, 2, 0, 1))
    layer.bias = parameter(next(weights)[0])
    layer.weight.data = layer.weight.data.contiguous(memory_format=torch.channels_last)
    return layer


def flattened(images: Tensor) -> Tensor:
    """Channels last, as they are stored."""
    return images.permute(0, 2, 3, 1).flatten(1)


def dense_chain(weights: Weights, layers: int) -> nn.Sequential:
    return nn.Sequential(*(nn.Sequential(dense(weights), nn.ReLU(True)) for _ in range(layers)))


class Post2a(nn.Module):
    def __init__(self, weights: Weights) -> None:
        super().__init__()
        self.branches = nn.ModuleList(dense_chain(weights, 3) for _ in range(3))
        self.trunk = nn.Sequential(dense_chain(weights, 3), dense(weights), nn.Sigmoid())

    def forward(self, *images: Tensor) -> Tensor:
        features = [branch(images[i]) for i, branch in enumerate(self.branches)]
        return functional.mse_loss(self.trunk(torch.cat(features, 1)), images[3])


class Post2d(nn.Module):
    def __init__(self, weights: Weights) -> None:
        super().__init__()
        self.branches = nn.ModuleList(dense_chain(weights, 3) for _ in range(3))
        self.convolutions = nn.Sequential(
            *(convolution(weights), nn.ReLU(True), nn.AvgPool2d(2)),
            *(convolution(weights), nn.ReLU(True), nn.AvgPool2d(2)),
            *(convolution(weights), nn.ReLU(True)),
        )
        self.end = nn.Sequential(dense_chain(weights, 1), dense(weights), nn.Sigmoid())

    def forward(self, *images: Tensor) -> Tensor:
        features = [branch(images[i]) for i, branch in enumerate(self.branches)]
        joined = torch.stack(features, 2).view(-1, 32, 32, 3).permute(0, 3, 1, 2)
        return functional.mse_loss(self.end(flattened(self.convolutions(joined))), images[3])


class Generator(nn.Module):
    """As in synthesis/generator/network.cpp, for sets of one size."""

    def __init__(self, weights: Weights) -> None:
        super().__init__()
        self.mask = torch.from_numpy(next(weights).copy())
        self.convolutions = nn.Sequential(
            *(nn.Sequential(convolution(weights, size, 2, 1), nn.SiLU()) for size in [4, 3, 3])
        )
        self.picture, self.reference, self.member, self.code = (dense(weights) for _ in range(4))
        dense(weights)  # The gate, which this loss does not reach.
        self.spread, self.inner, self.outer, self.output = (dense(weights) for _ in range(4))
        self.tables = nn.ParameterList(parameter(table) for table in weights)

    def forward(
        self, pictures: Tensor, measures: Tensor, characters: Tensor, requests: Tensor
    ) -> Tensor:
        def row(table: int, indices: Tensor) -> Tensor:
            return functional.embedding(indices, self.tables[table])

        silu, (fonts, references) = functional.silu, characters.shape
        x = flattened(self.convolutions(pictures.view(-1, 1, 32, 32))) * self.mask
        x = self.picture(x) + self.reference(measures)
        x = x * (1 + row(0, characters.flatten())) + row(1, characters.flatten())
        x = silu(self.member(silu(x))).view(fonts, references, -1).mean(1)
        codes = silu(self.code(x) + self.tables[2][references - 1])

        sets, letters, styles = requests.T
        x = functional.embedding(sets, self.spread(codes)) * (1 + row(3, letters) + row(5, styles))
        x = x + row(4, letters) + row(6, styles * CHARACTERS + letters)
        x = self.output(silu(x + self.outer(silu(self.inner(silu(x))))))
        return functional.mse_loss(x, torch.ones_like(x))


def peer_steps(
    model: nn.Module, mode: str, batch: Sequence[Tensor], steps: int
) -> tuple[float, list[float]]:
    """The shortest step, and the loss of each."""
    loss_of = torch.compile(model, dynamic=False) if mode == "compiled" else model
    optimiser = torch.optim.Adam(model.parameters(), RATE, fused=True)
    losses = []

    def step() -> None:
        optimiser.zero_grad()
        loss = loss_of(*batch)
        torch.autograd.backward(loss)
        optimiser.step()
        losses.append(loss.item())

    return timed(step, steps)[0], losses


def row_of(
    work: str, ours: Run, build: Callable[[Weights], nn.Module], batch: Sequence[Tensor]
) -> Row:
    *weights, (losses,) = ours.outputs
    runs = {
        mode: peer_steps(build(iter(weights)), mode, batch, len(losses))
        for mode in ["eager", "compiled"]
    }
    mode = min(runs, key=lambda name: runs[name][0])
    seconds, peer_losses = runs[mode]
    # Measured against what the steps achieve, since a loss that hardly moves agrees too easily.
    gap = float(np.abs(losses - peer_losses).max() / abs(losses[0] - losses[-1]))
    agreement = f"losses of {len(losses)} steps within {gap:.2%} of their fall"
    return Row(work, f"PyTorch, {mode}", seconds, ours.seconds, agreement, gap < 0.02)


def generator_row(bench: Bench) -> Row:
    random, fonts = np.random.default_rng(0), 16
    floats = [random.random((3 * fonts, size), np.float32) for size in [32 * 32, 14]]
    indices = [
        random.integers(CHARACTERS, size=(fonts, 3), dtype=np.uint8),
        random.integers([fonts, CHARACTERS, STYLES], size=(12 * fonts, 3), dtype=np.uint8),
    ]
    ours = bench.workload("step-generator", [*floats, *indices], 5 * STEPS, CHARACTERS, STYLES)
    batch = [*map(torch.from_numpy, floats), *(torch.from_numpy(each).long() for each in indices)]
    work = f"A training step of the generator's network, {fonts} fonts x 12 letters"
    return row_of(work, ours, Generator, batch)


def measure(bench: Bench) -> list[Row]:
    torch.set_flush_denormal(True)
    images = list((np.random.default_rng(0).random((4, BATCH, 64 * 64)) < 0.2).astype(np.float32))
    batch = [torch.from_numpy(pixels) for pixels in images]
    networks: dict[str, Callable[[Weights], nn.Module]] = {"2a": Post2a, "2d": Post2d}
    rows = [
        row_of(
            f"A training step of network {name}, {BATCH} fonts",
            bench.workload(f"step-{name}", images, STEPS),
            build,
            batch,
        )
        for name, build in networks.items()
    ]
    return [*rows, generator_row(bench)]
