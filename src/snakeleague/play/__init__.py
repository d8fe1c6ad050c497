"""Networks and built-in bots playing any `Game`, without JAX."""

from snakeleague.play.agents import Agent, Bot, Planner, Policy, check_fit, choose_moves, load_agent
from snakeleague.play.matches import Tally, play_matches

__all__ = [
    "Agent",
    "Bot",
    "Planner",
    "Policy",
    "Tally",
    "check_fit",
    "choose_moves",
    "load_agent",
    "play_matches",
]
