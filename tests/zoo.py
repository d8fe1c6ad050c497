"""Other people's games."""

import numpy as np
from gymnasium import spaces
from pettingzoo import ParallelEnv
from pettingzoo.utils import parallel_to_aec

import snakeleague

FACTORIES = {
    "tic-tac-toe": "pettingzoo.classic.tictactoe.tictactoe:env",
    "connect-four": "pettingzoo.classic.connect_four.connect_four:env",
    "rock-paper-scissors": "pettingzoo.classic.rps.rps:parallel_env",
    "snakes": "zoo:snakes",
    "guess": "zoo:Guess",
    "guess-in-turn": "zoo:guess_in_turn",
    "territory": "examples.territory:Territory",
}


def snakes():
    return snakeleague.parallel_env(size=7, turn_limit=12)


class Guess(ParallelEnv):
    """Naming the number on show pays. The agents' spaces differ, and `big` has 300 actions."""

    metadata, render_mode = {"name": "guess"}, None
    possible_agents = ("small", "big")

    def observation_space(self, agent):
        return (
            spaces.Discrete(3)
            if agent == "small"
            else spaces.Tuple([spaces.Discrete(3), spaces.Box(0, 255)])
        )

    def action_space(self, agent):
        return spaces.Discrete(3, start=10) if agent == "small" else spaces.Discrete(300)

    def _show(self):
        self.number = int(self.rng.integers(3))
        infos = {"small": {}, "big": {"action_mask": np.int8(np.arange(300) >= 297)}}
        return {"small": self.number, "big": (self.number, np.float32([255]))}, infos

    def reset(self, seed=None, options=None):
        self.rng, self.left, self.agents = (
            np.random.default_rng(seed),
            4,
            list(self.possible_agents),
        )
        return self._show()

    def step(self, actions):
        assert actions["big"] >= 297
        rewards = {
            agent: float(actions[agent] - first == self.number)
            for agent, first in (("small", 10), ("big", 297))
        }
        self.left -= 1
        ended, cut = (dict.fromkeys(self.agents, flag) for flag in (not self.left, False))
        self.agents = self.agents if self.left else []
        seen, infos = self._show()
        return seen, rewards, ended, cut, infos


def guess_in_turn():
    return parallel_to_aec(Guess())


class Steering(Guess):
    def action_space(self, agent):
        return spaces.Box(-1, 1)


class Reading(Guess):
    def observation_space(self, agent):
        return spaces.Dict(words=spaces.Text(5))


class Forage(ParallelEnv):
    """Action 1 eats, which pays 5. Action 0 is death, and pays -1. The last one alive gets 1."""

    metadata, render_mode = {"name": "forage"}, None
    possible_agents = ("a", "b")
    death, win, limit = -1, 1, 30

    def observation_space(self, agent):
        return spaces.Discrete(100)

    def action_space(self, agent):
        return spaces.Discrete(5)

    def reset(self, seed=None, options=None):
        self.turn, self.agents = 0, list(self.possible_agents)
        return dict.fromkeys(self.agents, 0), {agent: {} for agent in self.agents}

    def step(self, actions):
        self.turn += 1
        alive = [agent for agent in actions if actions[agent]]
        rewards = {
            agent: 5 * (action == 1) + self.win * (alive == [agent]) if action else self.death
            for agent, action in actions.items()
        }
        ended = {agent: agent not in alive or len(alive) == 1 for agent in actions}
        cut = dict.fromkeys(actions, self.turn == self.limit)
        self.agents = [agent for agent in actions if not (ended[agent] or cut[agent])]
        infos = {agent: self.info(agent in alive) for agent in actions}
        return dict.fromkeys(actions, self.turn), rewards, ended, cut, infos

    def info(self, alive):
        return {}


class ForageThree(Forage):
    possible_agents = ("a", "b", "c")


def forage_in_turn():
    return parallel_to_aec(Forage())


class Unjudged(Forage):
    death = win = 0


class Stated(Unjudged):
    def info(self, alive):
        return {"outcome": alive}


class Respawn(ForageThree):
    """The dead sit out one turn. Each action pays its number, and a clock ends the game."""

    def step(self, actions):
        self.turn += 1
        over = self.turn == 6
        ended = {agent: over or actions.get(agent) == 0 for agent in self.possible_agents}
        self.agents = [agent for agent in ended if not ended[agent]]
        seen, cut = dict.fromkeys(ended, self.turn), dict.fromkeys(ended, False)
        return seen, actions, ended, cut, {agent: {} for agent in ended}


class MaskOnly(Forage):
    """It also pays arrays of shape (1,)."""

    def observation_space(self, agent):
        return spaces.Dict(action_mask=spaces.MultiBinary(5))

    def _masked(self, seen, *rest):
        return {agent: {"action_mask": np.int8([1, 1, 0, 1, 0])} for agent in seen}, *rest

    def reset(self, seed=None, options=None):
        return self._masked(*super().reset())

    def step(self, actions):
        seen, rewards, *rest = super().step(actions)
        return self._masked(seen, {agent: np.float32([x]) for agent, x in rewards.items()}, *rest)


class Priceless(Forage):
    death = float("nan")


class Unseeded(Guess):
    def reset(self, seed=None, options=None):
        return super().reset()

    def step(self, actions):
        seen, rewards, *rest = super().step(actions)
        return seen, {agent: self.rng.random() for agent in rewards}, *rest


class Crashing(Forage):
    def info(self, alive):
        return {}[alive]


def hungry_snakes():
    return snakeleague.parallel_env("duel", size=7, turn_limit=30, rewards={"food": 5})


class Cliff(ParallelEnv):
    """Without chance. Whoever takes action 0 falls, and the game is over."""

    metadata, render_mode = {"name": "cliff"}, None
    possible_agents = ("left", "right")

    def observation_space(self, agent):
        return spaces.Discrete(100)

    def action_space(self, agent):
        return spaces.Discrete(24)

    def reset(self, seed=None, options=None):
        self.turn, self.agents = 0, list(self.possible_agents)
        return dict.fromkeys(self.agents, 0), {agent: {} for agent in self.agents}

    def step(self, actions):
        self.turn += 1
        over = 0 in actions.values() or self.turn == 20
        rewards = {agent: -float(action == 0) for agent, action in actions.items()}
        seen, ended, cut = (dict.fromkeys(actions, value) for value in (self.turn, over, False))
        self.agents = [] if over else self.agents
        return seen, rewards, ended, cut, {agent: {} for agent in actions}


class Ledge(Cliff):
    possible_agents = ("left",)

    def action_space(self, agent):
        return spaces.Discrete(2)
