"""Your own network: a gated layer, before the usual dense ones and the head.

    snakeleague train --network examples.network:Gated --out runs/gated
    snakeleague serve runs/gated --plugin examples.network:Gated

It plays in NumPy and learns in JAX, so it computes only with `ops`.
"""

import math

WIDTH = 96


class Gated:
    def layers(self, inputs):
        return {"gate": (math.prod(inputs), WIDTH), "content": (math.prod(inputs), WIDTH)}

    def outputs(self, inputs):
        return WIDTH

    def forward(self, ops, x):
        x = x.reshape(len(x), -1)
        return ops.np.tanh(ops.layer("gate", x)) * ops.layer("content", x)
