"""Train Stable-Baselines3 on Battlesnake, and enter the result in the arena.

pip install '.[envs]' stable-baselines3
python examples/sb3.py 300000
snakeleague arena examples/sb3.py:move random heuristic --mode duel
"""

import functools
import sys

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

import snakeleague

WEIGHTS = "sb3.safetensors"  # SB3's own files are pickles.


def learner():
    torch.set_num_threads(1)
    env = make_vec_env(lambda: snakeleague.gym_env("duel", opponents=["random", "heuristic"]), 8)
    return PPO("MlpPolicy", env, n_steps=256, batch_size=256, n_epochs=4, seed=0, device="cpu")


@functools.cache
def policy():
    model = learner()
    model.policy.load_state_dict(load_file(WEIGHTS))
    return model.policy


def move(body):
    observation, mask, moves = snakeleague.observe(body)
    logits = policy().get_distribution(torch.from_numpy(observation[None])).distribution.logits
    return {"move": moves[np.where(mask, logits[0].detach(), -np.inf).argmax()]}


if __name__ == "__main__":
    save_file(learner().learn(int(sys.argv[1])).policy.state_dict(), WEIGHTS)
else:  # The arena has loaded this file. Get ready before the first move's clock starts.
    move(snakeleague.Board.new("duel", snakes=["a", "b"]).to_request("a"))
