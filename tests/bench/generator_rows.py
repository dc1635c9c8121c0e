"""A training step of the generator, against the same network and loss in PyTorch.

Our time is the difference between a long and a short run of the command, and includes varying the
fonts and describing the references. PyTorch is handed its batch ready made, with our weights.
"""

import math

import torch
import torch.nn.functional as nn
from harness import Bench, Row, timed
from safetensors.torch import load_file
from torch import Tensor

FONTS, REFERENCES, LETTERS = 16, 61, 160  # In an average step.
SIDE, FIELD = 32, 72
SHORT, LONG, PEER_STEPS = 100, 1100, 50
Weights = dict[str, Tensor]


def run_network(weights: Weights, pictures: Tensor, measures: Tensor) -> tuple[Tensor, Tensor]:
    def dense(name: str, x: Tensor) -> Tensor:
        return torch.addmm(weights[f"{name}.bias"], x, weights[f"{name}.weight"])

    def rows(name: str, count: int) -> Tensor:
        return nn.embedding(torch.randint(len(weights[name]), (count,)), weights[name])

    x = pictures
    for name in ("strokes", "joints", "parts"):
        x = nn.silu(nn.conv2d(x, weights[f"{name}.weight"], weights[f"{name}.bias"][0], 2, 1))
    x = dense("picture", nn.dropout(x.flatten(1), 0.2)) + dense("reference", measures)
    x = x * (1 + rows("reference.scales", REFERENCES)) + rows("reference.shifts", REFERENCES)
    x = nn.silu(dense("member", nn.silu(x)))
    means = nn.normalize(nn.one_hot(torch.arange(REFERENCES) % FONTS).T.float(), p=1)
    codes = nn.silu(dense("code", means @ x) + rows("count.shifts", FONTS))

    x = dense("spread", codes).repeat_interleave(LETTERS // FONTS, dim=0)
    x = x * (1 + rows("character.scales", LETTERS) + rows("style.scales", LETTERS))
    x = x + rows("character.shifts", LETTERS) + rows("template.shifts", LETTERS)
    x = x + dense("outer", nn.silu(dense("inner", nn.silu(x))))
    return dense("output", nn.silu(x)), dense("gate", codes)


def warp_loss(outputs: Tensor, templates: Tensor, targets: Tensor) -> Tensor:
    u = torch.linspace(-1, 1, SIDE)
    waves = [torch.cos(math.pi * k * (u + 1) / 2) for k in range(2, 8)]
    basis = torch.stack([torch.ones(SIDE), u, *waves])
    pose = outputs[:, :5, None, None] * 0.1
    warp = basis.T @ outputs[:, 5:133].view(-1, 2, 8, 8) @ basis / FIELD
    thickness = basis[:4].T @ outputs[:, 133:181].view(-1, 3, 4, 4) @ basis[:4]

    def read(fields: Tensor, x: Tensor, y: Tensor) -> Tensor:
        grid = torch.stack(torch.broadcast_tensors(x, y), dim=-1)
        return nn.grid_sample(fields, grid, padding_mode="border", align_corners=True)

    v = u[:, None]
    shape = read(templates, u + warp[:, 0], v + warp[:, 1])
    made = shape[:, 0] - thickness[:, 0] - (thickness[:, 1:] * shape[:, 1:]).sum(1)
    x, y = pose[:, 0].exp() * u + pose[:, 2] * v + pose[:, 3], pose[:, 1].exp() * v + pose[:, 4]
    real = read(targets, x, y)[:, 0]
    made_ink, real_ink = (0.5 - made / 1.6).clamp(0, 1), (0.5 - real / 1.6).clamp(0, 1)
    a, b, both = (ink.sum((1, 2)) for ink in (made_ink, real_ink, made_ink.minimum(real_ink)))
    gap = made.clamp(-5, 5) - real.clamp(-5, 5)
    losses = 1 - both / (a + b - both) + 0.24 * (a - b).abs() / (a + b)
    stiffness = 0.004 * outputs[:, 5:181].square().sum(1)
    return (losses + stiffness).mean() + 0.08 * ((gap * gap + 1).sqrt() - 1).mean()


def time_peer(weights: Weights) -> float:
    for name, size in (("strokes", 4), ("joints", 3), ("parts", 3)):
        flat = weights[f"{name}.weight"]
        weights[f"{name}.weight"] = flat.view(size, size, -1, flat.shape[1]).permute(3, 2, 0, 1)
    weights = {name: each.contiguous().requires_grad_() for name, each in weights.items()}
    optimiser = torch.optim.AdamW(weights.values(), 1e-4, fused=True)
    pictures = torch.rand(REFERENCES, 1, SIDE, SIDE)
    measures = torch.randn(REFERENCES, len(weights["reference.weight"]))
    templates, targets = (torch.randn(LETTERS, count, FIELD, FIELD) for count in (3, 1))

    def train() -> None:
        for _ in range(PEER_STEPS):
            outputs, logits = run_network(weights, pictures, measures)
            loss = warp_loss(outputs, templates, targets) + 0.04 * outputs[:, 181:].abs().mean()
            loss = loss + 0.03 * nn.cross_entropy(logits, torch.zeros(FONTS, dtype=torch.long))
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            optimiser.step()

    return timed(train, repeats=3)[0] / PEER_STEPS


def measure(bench: Bench) -> list[Row]:
    words = ["train-generator", str(bench.corpora / "devanagari"), "--script", "devanagari"]
    short, long = (bench.command(*words, "--steps", str(n), "-o", "model") for n in (SHORT, LONG))
    seconds = [(b - a) / (LONG - SHORT) for a, b in zip(short.seconds, long.seconds, strict=True)]
    stored = load_file(long.folders[0] / "model")
    weights = {k: v for k, v in stored.items() if not k.startswith(("typical", "templates."))}
    shared = f"runs our {sum(each.numel() for each in weights.values()):,} weights"
    return [
        Row("Generator, one training step", "PyTorch", time_peer(weights), seconds, shared, True)
    ]
