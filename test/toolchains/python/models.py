"""The PyTorch models that the tests export. The tests read their expected lines from this text."""

import torch
from torch import Tensor, nn


class Block(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.conv = nn.Conv2d(channels, channels, 3, padding=1)
        self.act = nn.ReLU()

    def forward(self, x: Tensor) -> Tensor:
        y = self.conv(x)
        y = self.act(y)
        return x + y


class SmallNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Conv2d(3, 4, 3, padding=1)
        self.blocks = nn.Sequential(Block(4), Block(4))
        self.pool = nn.MaxPool2d(8)
        self.head = nn.Linear(4, 2)

    def forward(self, image: Tensor) -> Tensor:
        x = self.stem(image)
        x = torch.tanh(x)
        x = self.blocks(x)
        x = self.pool(x)
        x = x.flatten(1)
        return self.head(x)


class Attention(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.query = nn.Linear(width, width)
        self.key = nn.Linear(width, width)
        self.value = nn.Linear(width, width)

    def forward(self, x: Tensor) -> Tensor:
        queries = self.query(x)
        keys = self.key(x)
        scores = queries @ keys.transpose(-2, -1)
        weights = torch.softmax(scores * 0.25, dim=-1)
        values = self.value(x)
        return weights @ values


class TransformerBlock(nn.Module):
    def __init__(self, width: int = 8) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.attention = Attention(width)
        self.mlp = nn.Sequential(nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, width))

    def forward(self, tokens: Tensor) -> Tensor:
        normed = self.norm(tokens)
        mixed = tokens + self.attention(normed)
        return mixed + self.mlp(mixed)


class Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(channels, channels, 3, padding=1, bias=False)
        self.bn1 = nn.BatchNorm2d(channels)
        self.relu = nn.ReLU(inplace=True)
        self.conv2 = nn.Conv2d(channels, channels, 3, padding=1, bias=False)
        self.bn2 = nn.BatchNorm2d(channels)

    def forward(self, x: Tensor) -> Tensor:
        branch = self.relu(self.bn1(self.conv1(x)))
        branch = self.bn2(self.conv2(branch))
        result: Tensor = self.relu(branch + x)
        return result


class ConvNet(nn.Module):
    """Its channels, height and width are equal, so that a shape does not tell the layout."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Conv2d(3, 8, 3, padding=1)
        self.blocks = nn.Sequential(Residual(8), Residual(8))
        self.pool = nn.AvgPool2d(4)
        self.head = nn.Linear(32, 16)
        for module in self.modules():
            if isinstance(module, nn.BatchNorm2d):
                nn.init.uniform_(module.weight, 1, 3)
                nn.init.normal_(module.bias, 0, 0.3)

    def forward(self, image: Tensor) -> Tensor:
        stem = torch.relu(self.stem(image))
        pooled = self.pool(self.blocks(stem))
        scores: Tensor = self.head(pooled.flatten(1))
        return scores


class SortingNet(nn.Module):
    """The sort and the embedding stay on the CPU, so it has two delegates and a weight outside them."""

    def __init__(self) -> None:
        super().__init__()
        self.before = nn.Linear(8, 8)
        self.ranks = nn.Embedding(100, 6)
        self.after = nn.Linear(6, 4)

    def forward(self, rows: Tensor) -> Tensor:
        mixed = self.before(rows)
        embedded = self.ranks(torch.sort(mixed).indices)
        result: Tensor = self.after(embedded)
        return result


class Detector(nn.Module):
    """Passes fold its multiply into the weights, and make its sigmoid a table with no name."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Conv2d(3, 8, 3, padding=1)
        self.scores = nn.Conv2d(8, 4, 1)
        self.squash = nn.Sigmoid()
        self.boxes = nn.Conv2d(8, 4, 1)

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        features = self.body(image)
        return self.squash(self.scores(features)), self.boxes(features) * 16


class TokenNet(nn.Module):
    """Its two inputs have one shape and type, and its fused projection is split."""

    def __init__(self) -> None:
        super().__init__()
        self.words = nn.Embedding(50, 8)
        self.fused = nn.Linear(8, 16)

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        gate, value = self.fused(self.words(ids)).chunk(2, -1)
        result: Tensor = torch.sigmoid(gate) * value * mask.unsqueeze(-1).float()
        return result
