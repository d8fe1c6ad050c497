"""Leduc poker at equal CPU time: our default recipe beside OpenSpiel's own NFSP, on one core each.

Both are judged by OpenSpiel's `exploitability`, off the clock. Ours is the run's last network, and
its time includes compiling, rating and the report. NFSP is the PyTorch agent with the settings of
OpenSpiel's example `nfsp_leduc_pytorch.py`, and needs `pip install torch dm-tree`.

    python benchmarks/leduc.py {ours,nfsp} [--seconds 300] [--seeds 1 2 3] [--set KEY=VALUE]
"""

import argparse
import os
import tempfile
import time

SLACK = 0.03
"""The share of our time that is left for what `train` does before and after its minutes."""
NFSP_FLAGS = (
    "replay_buffer_capacity reservoir_buffer_capacity min_buffer_size_to_learn anticipatory_param "
    "batch_size learn_every rl_learning_rate sl_learning_rate optimizer_str loss_str "
    "update_target_network_every discount_factor epsilon_decay_duration epsilon_start epsilon_end"
)


def ours(seed, asked):
    import snakeleague
    from snakeleague.cli.options import settings_of

    with tempfile.TemporaryDirectory() as folder:
        run = snakeleague.train(
            folder,
            game="openspiel:leduc_poker",
            minutes=asked.seconds * (1 - SLACK) / 60,
            seed=seed,
            settings=settings_of(asked.set, {}),
        )
        return snakeleague.Strategy(run.final).to_openspiel()


def nfsp(seed, asked):
    import torch
    from open_spiel.python import rl_environment
    from open_spiel.python.examples import nfsp_leduc_pytorch as example
    from open_spiel.python.pytorch.nfsp import MODE, NFSP

    torch.set_num_threads(1)
    (flags := example.FLAGS).mark_as_parsed()
    env = rl_environment.Environment("leduc_poker")
    env.seed(seed)
    sizes = env.observation_spec()["info_state"][0], env.action_spec()["num_actions"]
    hidden = [int(width) for width in flags.hidden_layers_sizes]
    settings = {name: flags[name].value for name in NFSP_FLAGS.split()}
    agents = [
        NFSP(seat, *sizes, hidden, seed=100 * seed + 10 * seat, **settings) for seat in (0, 1)
    ]
    deadline, hands = time.process_time() + asked.seconds, 0
    while time.process_time() < deadline:
        step, hands = env.reset(), hands + 1
        while not step.last():
            step = env.step([agents[step.observations["current_player"]].step(step).action])
        for agent in agents:
            agent.step(step)
    print(f"nfsp played {hands:,} hands")
    return example.NFSPPolicies(env, agents, MODE.AVERAGE_POLICY)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("method", choices=["ours", "nfsp"])
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--set", action="append", metavar="KEY=VALUE", help="changes our recipe")
    asked = parser.parse_args()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})  # before any library counts the cores
    from open_spiel.python.algorithms.exploitability import exploitability

    for seed in asked.seeds:
        began = time.process_time()
        policy = {"ours": ours, "nfsp": nfsp}[asked.method](seed, asked)
        spent = time.process_time() - began
        found = exploitability(policy.game, policy)
        print(f"{asked.method} seed {seed}: {found:.4f} in {spent:.0f} CPU s", flush=True)


if __name__ == "__main__":
    main()
