"""Battlesnake for other trainers, as PettingZoo and Gymnasium environments."""

from snakeleague.extras import need

need("pettingzoo", "envs")
