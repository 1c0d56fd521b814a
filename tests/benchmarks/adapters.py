"""Steps Connect Four through the PettingZoo adapter and through PettingZoo's own, which needs pettingzoo[classic]."""

import random
import time

import numpy as np
from pettingzoo.classic.connect_four import connect_four

import rulesrun


def steps_a_second(env, games=200):
    luck, steps, began = random.Random(1), 0, time.process_time()
    for seed in range(games):
        env.reset(seed=seed)
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            env.step(None if terminated or truncated else luck.choice(np.flatnonzero(observation["action_mask"])))
            steps += 1
    return steps / (time.process_time() - began)


if __name__ == "__main__":
    envs = rulesrun.to_pettingzoo(rulesrun.load("connect_four")), connect_four.env()
    ours, theirs = map(max, zip(*([steps_a_second(env) for env in envs] for _ in range(5)), strict=True))
    print(f"rulesrun {ours:,.0f} steps/s, PettingZoo {theirs:,.0f} steps/s: {ours / theirs:.2f} times as fast")
