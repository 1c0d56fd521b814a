"""Pgx's side of the batch rows of targets.py, for a Python that has Pgx: python pgx_steps.py GAME SIZE

For each count that it reads, it steps the batch so often with random actions, and prints the CPU time of the steps.
"""

import os
import sys
import time

if hasattr(os, "sched_setaffinity"):  # Before JAX sizes its pool of threads.
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
os.environ["JAX_PLATFORMS"] = "cpu"

import jax
import pgx
from pgx.experimental import act_randomly, auto_reset


def main():
    env, size = pgx.make(sys.argv[1]), int(sys.argv[2])
    step = jax.jit(jax.vmap(auto_reset(env.step, env.init)))

    @jax.jit
    def draw(key, mask):
        key, acting, stepping = jax.random.split(key, 3)
        return key, act_randomly(acting, mask), jax.random.split(stepping, size)

    key = jax.random.PRNGKey(1)
    state = jax.jit(jax.vmap(env.init))(jax.random.split(key, size))
    for line in sys.stdin:
        seconds = 0.0
        for _ in range(int(line)):
            key, actions, keys = jax.block_until_ready(draw(key, state.legal_action_mask))
            began = time.process_time()
            state = jax.block_until_ready(step(state, actions, keys))
            seconds += time.process_time() - began
        print(seconds, flush=True)


if __name__ == "__main__":
    main()
