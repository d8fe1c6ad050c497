"""Networks as plain arrays: their shapes, their file, and a forward pass that needs no JAX."""

from snakeleague.model.checkpoint import load_network, save_network
from snakeleague.model.network import Network, Shape

__all__ = ["Network", "Shape", "load_network", "save_network"]
