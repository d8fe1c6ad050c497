"""Networks and built-in bots playing any `Game`, without JAX."""

from snakeleague.play.agents import Agent, Bot, Planner, Policy, check_fit, choose_moves, load_agent
from snakeleague.play.matches import Tally, play_matches
from snakeleague.play.openings import Fingerprint, Opening, Repeats, opening_steps

__all__ = [
    "Agent",
    "Bot",
    "Fingerprint",
    "Opening",
    "Planner",
    "Policy",
    "Repeats",
    "Tally",
    "check_fit",
    "choose_moves",
    "load_agent",
    "opening_steps",
    "play_matches",
]
