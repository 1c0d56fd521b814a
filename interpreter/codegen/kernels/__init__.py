"""The compiled functions that Python calls, each written for one purpose.

- Simulation: `playouts`.
- Bots: `ismcts` with `search_tree`, and `belief_update`.
- The solver: `enumeration` with `hash_table`, `strong_components` and `value_iteration`.

Those that play a game subclass `GameKernel`.
"""
