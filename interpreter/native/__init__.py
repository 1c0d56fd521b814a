"""The native engine: a core program becomes LLVM's text, then machine code.

From the bottom up: `values`, `code` and `jit` know only LLVM; `sets`, `wide`, `vectors` and `luck` add bit sets,
vectors and random numbers; `memory` holds positions; `expressions`, `walks`, `options` and `flow` translate the core,
with `lanes`, `leaps`, `strides`, `census` and `preferences` to spare them loops; and kernels, such as `playouts` and
`exploring`, each subclass `flow.Flow` to say what happens at stops, at events and at the end.
"""
