"""The native back end: a core program becomes LLVM IR, as text, and then machine code.

The modules, from the bottom up:

- `jit`, `values`, `builder` and `floats` know only LLVM.
- `bit_sets`, `wide_bit_sets`, `vectors` and `rng` add bitboards, SIMD vectors and random streams.
- `memory` holds the state vector.
- `expressions` compiles the core's expressions, helped by `vectorise` and `walks`.
- `control_flow` and `worklist` compile its basic blocks.
- `legal_actions`, `action_counting` and `preferences` compile its stops.
- `kernels` are the functions that Python calls, and `engine` runs the playout kernel.

Rewrites from core to core are not here, but in `lowering.passes`.
"""
