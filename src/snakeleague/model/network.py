"""A network: an optional trunk, dense layers, and a head of logits and estimates."""

import functools
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from snakeleague.games import Encoding
from snakeleague.model.dense import MAX_WIDTH, DenseStack
from snakeleague.model.outcomes import OUTCOMES
from snakeleague.model.quantised import QuantisedStack
from snakeleague.model.trunks import OwnTrunk, ResNet, Trunk, in_numpy
from snakeleague.system import plugins

Weights = Mapping[str, NDArray[np.float32]]
"""`LAYER.weight`, with the outputs on its last axis, and `LAYER.bias` for each layer."""

Width = Annotated[int, msgspec.Meta(ge=1, le=MAX_WIDTH)]


class Shape(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The `[network]` table of a config."""

    kind: str = "mlp"
    """`mlp`, `cnn`, or the `module:name` of a `Trunk`."""
    hidden: Annotated[tuple[Width, ...], msgspec.Meta(max_length=8)] = (128, 64)
    channels: Annotated[int, msgspec.Meta(ge=1, le=256)] = 16
    """The channels of a CNN's trunk."""
    blocks: Annotated[int, msgspec.Meta(ge=0, le=20)] = 2
    """Residual blocks in a CNN's trunk, of two 3x3 convolutions each."""
    outcomes: bool = False
    """Whether the head also has a logit for each of the `OUTCOMES`."""

    def __post_init__(self) -> None:
        plugins.check_name("kind", self.kind, ("mlp", "cnn"))

    def trunk(self) -> Trunk | None:
        if ":" in self.kind:
            return OwnTrunk(plugins.find(self.kind, "network", "layers", "outputs", "forward"))
        return ResNet(self.channels, self.blocks) if self.kind == "cnn" else None

    @property
    def estimates(self) -> int:
        """Turn `forward`'s outputs into the value and any outcomes' probabilities, a row each."""
        return 1 + len(OUTCOMES) * self.outcomes

    @property
    def dense_layers(self) -> list[str]:
        return [*(f"dense{index}" for index in range(len(self.hidden))), "head"]

    def layers(self, encoding: Encoding) -> dict[str, tuple[int, ...]]:
        """Give the shape of each layer's weight, by the layer's name."""
        layers, inputs = {}, math.prod(encoding.shape)
        if trunk := self.trunk():
            layers, inputs = trunk.layers(encoding.shape), trunk.outputs(encoding.shape)
        widths = [*self.hidden, encoding.actions + self.estimates]
        for name, outputs in zip(self.dense_layers, widths, strict=True):
            layers[name], inputs = (inputs, outputs), outputs
        return layers


@dataclass(frozen=True, eq=False)
class Network:
    """Weights and all that is needed to use them. It never changes."""

    shape: Shape
    encoding: Encoding
    game: dict[str, Any]
    """`Game.describe()` of the game it was trained on."""
    weights: Weights = field(repr=False)
    gamma: float = 1.0
    """The discount that its value has learned."""

    def __post_init__(self) -> None:
        for array in self.weights.values():
            array.flags.writeable = False

    def __reduce__(self) -> tuple[Any, ...]:
        """It travels to a worker without what is cached, and with the plugins that it names."""
        fields = self.shape, self.encoding, self.game, self.weights, self.gamma
        return Network, fields, {"_plugins": plugins.named_in(repr(self))}

    @classmethod
    def untrained(
        cls, shape: Shape, encoding: Encoding, game: dict[str, Any], rng: np.random.Generator
    ) -> Self:
        """He-initialised weights. The head is tiny, so that every action starts equally likely."""
        weights = {}
        for name, size in shape.layers(encoding).items():
            spread = math.sqrt(2 / math.prod(size[:-1])) * (0.01 if name == "head" else 1)
            weights[f"{name}.weight"] = rng.normal(0, spread, size).astype(np.float32)
            weights[f"{name}.bias"] = np.zeros(size[-1], np.float32)
        return cls(shape, encoding, game, weights)

    def widened(self, encoding: Encoding) -> Self:
        """Return the same MLP for an encoder that appends inputs, which it ignores at first."""
        first = f"{self.shape.dense_layers[0]}.weight"
        added = encoding.shape[0] - self.encoding.shape[0]
        weight = np.pad(self.weights[first], ((0, added), (0, 0)))
        return replace(self, encoding=encoding, weights={**self.weights, first: weight})

    @functools.cached_property
    def trunk(self) -> Trunk | None:
        return self.shape.trunk()

    def _dense_layers(self) -> list[tuple[NDArray[np.float32], NDArray[np.float32]]]:
        names, weights = self.shape.dense_layers, self.weights
        return [(weights[f"{name}.weight"], weights[f"{name}.bias"]) for name in names]

    @functools.cached_property
    def dense(self) -> DenseStack:
        return DenseStack.pack(self._dense_layers(), 1.0 if self.trunk else self.encoding.scale)

    @functools.cached_property
    def quantised(self) -> QuantisedStack:
        """Give the 8-bit form of a network that has no trunk and reads int8 features."""
        return QuantisedStack.pack(self._dense_layers(), self.encoding.scale)

    def estimates(self, outputs: NDArray[np.float32]) -> NDArray[np.float32]:
        """Take the value, and any outcomes' probabilities, from each row of `forward`'s output."""
        columns = outputs[:, self.encoding.actions :][:, : self.shape.estimates].T.copy()
        if self.shape.outcomes:  # Sums along rows this short would be several times slower.
            odds = np.exp(columns[1:] - columns[1:].max(0))
            columns[1:] = odds / odds.sum(0)
        return columns.T

    def outputs(self, features: NDArray[Any]) -> NDArray[np.float32]:
        """Run `forward` into a new array that has all the columns."""
        outputs = np.empty((len(features), self.encoding.actions + self.shape.estimates), "f4")
        self.forward(features, outputs)
        return outputs

    def forward(self, features: NDArray[Any], outputs: NDArray[np.float32]) -> None:
        """Fill [N, actions + 1] with the logits and the value of [N, features].

        Further columns get the outcomes' logits, if the network has them.
        """
        if self.trunk:
            x = features.reshape(-1, *self.encoding.shape) * np.float32(self.encoding.scale)
            features = in_numpy(self.trunk, self.weights, x)
        self.dense.forward(features, outputs)
