"""Battlesnake for other trainers, as PettingZoo and Gymnasium environments."""

from snakeleague.system.extras import need

need("pettingzoo", "envs")
