"""The built-in voice encoder: a small 2-D residual network, dilated 1-D layers, and attentive pooling."""

import torch
from torch import Tensor, nn
from torch.nn import functional

DEEP_SIZE = 192
EMBEDDING_SIZE = DEEP_SIZE + 2 * 640


def _layer(
    inputs: int, outputs: int, kernel: tuple[int, int], stride: tuple[int, int] = (1, 1), dilation: int = 1
) -> nn.Sequential:
    padding = (kernel[0] // 2 * dilation, kernel[1] // 2)
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding, (dilation, 1), bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs))


class PlaneBlock(nn.Module):
    """Two convolutions over time and frequency, with a shortcut."""

    def __init__(self, inputs: int, outputs: int, stride: tuple[int, int]) -> None:
        super().__init__()
        self.first = _layer(inputs, outputs, (3, 3), stride)
        self.second = _layer(outputs, outputs, (3, 3))
        self.shortcut = nn.Identity() if stride == (1, 1) else _layer(inputs, outputs, (1, 1), stride)

    def forward(self, x: Tensor) -> Tensor:
        return torch.relu(self.second(torch.relu(self.first(x))) + self.shortcut(x))


class TimeBlock(nn.Module):
    """A dilated convolution over time, gated by the whole clip, with a shortcut."""

    def __init__(self, width: int, dilation: int) -> None:
        super().__init__()
        self.first = _layer(width, width // 2, (3, 1), dilation=dilation)
        self.second = _layer(width // 2, width, (1, 1))
        self.gate = nn.Sequential(nn.Linear(width, 48), nn.ReLU(), nn.Linear(48, width), nn.Sigmoid())

    def forward(self, x: Tensor) -> Tensor:
        y = self.second(torch.relu(self.first(x)))
        return torch.relu(x + y * self.gate(y.mean((2, 3)))[:, :, None, None])


def _statistics(x: Tensor, weights: Tensor | float) -> tuple[Tensor, Tensor]:
    """The weighted mean and deviation over time of (clips, time, features)."""
    x = x.float()
    mean = (weights * x).sum(1)
    return mean, ((weights * x * x).sum(1) - mean * mean).clamp(min=1e-4).sqrt()


def _summary(plane: Tensor) -> Tensor:
    """Of each channel in each band. Adding the means to the deviations halves the size, and loses almost nothing."""
    return torch.add(*_statistics(plane.transpose(1, 2).flatten(2), 1 / plane.shape[2]))


class Encoder(nn.Module):
    """Log-mel bands (clips, frames, 80) in; a deep embedding and, after it, a summary of the 2-D layers out.

    With few speakers, the deep layers learn those speakers by heart. The 2-D layers cannot, and err in other ways.
    Only the deep embedding is trained on: training the summary too makes the two err alike.
    """

    def __init__(self, width: int = 256, pooled: int = 640) -> None:
        super().__init__()
        self.plane = nn.Sequential(
            _layer(2, 32, (5, 5), (2, 2)),
            nn.ReLU(),
            PlaneBlock(32, 32, (1, 2)),
            PlaneBlock(32, 64, (2, 2)),
            PlaneBlock(64, 64, (1, 1)),
        )
        self.flatten = nn.Sequential(_layer(640, width, (1, 1)), nn.ReLU())
        self.time = nn.ModuleList(TimeBlock(width, dilation) for dilation in (1, 2))
        self.merge = nn.Sequential(_layer(3 * width, pooled, (1, 1)), nn.ReLU())
        self.attention = nn.Sequential(nn.Linear(pooled, 64), nn.Tanh(), nn.Linear(64, pooled))
        self.embed = nn.Sequential(
            nn.BatchNorm1d(2 * pooled),
            nn.Dropout(0.1),
            nn.Linear(2 * pooled, DEEP_SIZE),
            nn.BatchNorm1d(DEEP_SIZE),
        )

    def forward(self, bands: Tensor) -> Tensor:
        # Level is ignored, and so is all that lies 43 dB under the mean, where codecs and dither differ.
        power = bands.exp()
        bands = (power / power.mean((1, 2), keepdim=True) + 5e-5).log()
        planes = torch.stack([bands - bands.mean(1, keepdim=True), bands + 4], 3) / 3
        early = self.plane[:3](planes.permute(0, 3, 1, 2))
        plane = self.plane[3:](early)
        layers = [self.flatten(plane.permute(0, 2, 3, 1).flatten(2).unsqueeze(2).permute(0, 3, 1, 2))]
        for block in self.time:
            layers.append(block(layers[-1]))
        x = self.merge(torch.cat(layers, 1)).squeeze(3).transpose(1, 2)
        deep = self.embed(torch.cat(_statistics(x, self.attention(x).float().softmax(1)), 1))
        return deep if self.training else torch.cat([deep, _summary(early), _summary(plane)], 1)


class MarginLoss(nn.Module):
    """Additive-margin softmax over the training speakers."""

    def __init__(self, classes: int) -> None:
        super().__init__()
        self.centres = nn.Parameter(0.05 * torch.randn(classes, DEEP_SIZE))

    def forward(self, embeddings: Tensor, labels: Tensor, margin: float) -> Tensor:
        cosines = functional.normalize(embeddings.float()) @ functional.normalize(self.centres).T
        return functional.cross_entropy(30 * (cosines - margin * functional.one_hot(labels, len(self.centres))), labels)
