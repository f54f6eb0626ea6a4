"""Run a model's layers on 8-bit integers, which is over twice as fast on a processor and halves the memory.

A few of a layer's inputs are far larger than the rest, and plain rounding would wipe the rest out. So inputs
and weights are first turned by one Hadamard matrix, which spreads each value out and keeps the product.
"""

import math
from collections.abc import Callable
from typing import Any

import torch
from scipy.linalg import hadamard

_WIDEST_TURN = 64
_ROWS_AT_ONCE = 128  # so that converting needs little memory
# Inputs get only 7 bits, since processors without VNNI add pairs of products in 16.
_LARGEST_WEIGHT, _LARGEST_INPUT = 127, 63


def is_possible() -> bool:
    return torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability().startswith("AVX")


def convert(model: Any, stored: Callable[[str], torch.Tensor | None]) -> None:
    """`stored` gives weights by their name. The last layer, which scores the replies, stays exact."""
    for name, layer in list(model.named_modules()):
        if type(layer) is torch.nn.Linear and layer is not model.get_output_embeddings():
            weights = stored(f"{name}.weight")
            is_same = weights is not None and weights.shape == layer.weight.shape
            model.set_submodule(name, _Linear(weights if is_same else layer.weight, layer.bias))


class _Linear(torch.nn.Module):
    def __init__(self, exact: Any, bias: torch.Tensor | None) -> None:
        super().__init__()
        width = math.gcd(exact.shape[1], _WIDEST_TURN)
        self._turn = torch.from_numpy(hadamard(width) / width**0.5).float()
        weights, steps = torch.empty_like(exact, dtype=torch.int8), torch.empty(len(exact), 1)
        for first in range(0, len(weights), _ROWS_AT_ONCE):
            rows = slice(first, first + _ROWS_AT_ONCE)
            weights[rows], steps[rows] = self._rounded(exact.detach()[rows], _LARGEST_WEIGHT)
        self._weights = torch.ops.onednn.qlinear_prepack(weights, None)
        self._steps, self._zeros = steps[:, 0], torch.zeros(len(steps), dtype=torch.long)
        self._bias = None if bias is None else bias.detach().float()

    def _rounded(self, rows: torch.Tensor, largest: int) -> tuple[torch.Tensor, torch.Tensor]:
        """Whole numbers, and for each row what 1 stands for."""
        turned = (rows.float().reshape(-1, len(self._turn)) @ self._turn).view(-1, rows.shape[-1])
        steps = torch.maximum(turned.amax(1, keepdim=True), -turned.amin(1, keepdim=True))
        steps = steps.clamp_min(1e-12) / largest
        return turned.div_(steps).round_(), steps

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rows, steps = self._rounded(inputs, _LARGEST_INPUT)
        rows = rows.add_(_LARGEST_INPUT).to(torch.uint8)
        weights = (self._weights, self._steps, self._zeros)
        outputs = torch.ops.onednn.qlinear_pointwise(
            rows, 1.0, _LARGEST_INPUT, *weights, None, 1.0, 0, torch.float32, "none", [], ""
        ).mul_(steps)
        return (outputs if self._bias is None else outputs.add_(self._bias)).view(*inputs.shape[:-1], -1)
