"""The native engine: a core program becomes LLVM's text, then machine code.

From the bottom up: `values`, `reals`, `code` and `jit` know only LLVM; `sets`, `wide`, `vectors` and `luck` add bit
sets, vectors and random numbers; `memory` holds positions; `expressions`, `walks`, `options` and `flow` translate the
core, with `lanes`, `leaps`, `strides`, `census` and `preferences` to spare them loops; and `kernels` make of all that
the functions that Python calls.
"""
