"""The native engine: a core program becomes LLVM's text, then machine code.

From the bottom up: `values`, `code` and `jit` know only LLVM; `sets`, `wide` and `luck` add bit sets and random
numbers; `memory` holds positions; `expressions`, `walks`, `options` and `flow` translate the core; and kernels, such as
`playouts` and `stepping`, each subclass `flow.Flow` to say what happens at stops, at events and at the end.
"""
