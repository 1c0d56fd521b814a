"""The functions that Python calls, each written for one purpose.

`playouts` (with `opening`) is for `analysis`; `searching` (with `tree`) and `following` are for `bots`; `exploring`
(with `numbering`), `components` and `valuing` are for `solver`. Those that play a game subclass `flow.Flow`, to say
what happens at stops, at events and at the end.
"""
