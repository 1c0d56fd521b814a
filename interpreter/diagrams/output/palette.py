"""The colours of pictures and charts, and functions that derive others from them."""

INK = "#26262b"
MUTED_INK = "#66666e"
BORDER = "#c9c7c0"
PAPER = "#ffffff"
PANEL = "#f6f4ee"
PLAIN_SPACE = "#fbf7ea"
ROAD = "#ddd2b6"
OUTLINE = "#6f6753"
CHANGED = "#e6007e"

# For seats without a colour, routes and marks, in an order that keeps neighbours apart for colour-blind eyes.
CATEGORICAL = ("#2f6fc0", "#d9502f", "#2f8f5b", "#8a55b8", "#c98a00", "#1f9aa8", "#c2458f", "#7a5c3e")
_HEAT_STOPS = ("#fffbe6", "#fee391", "#fe9929", "#d7301f", "#67000d")


def categorical_colour(index: int) -> str:
    """The colour for an index: the categorical palette, then lighter and darker versions of it, and so on."""
    lap, place = divmod(index, len(CATEGORICAL))
    return blend_colours(CATEGORICAL[place], (PAPER, PAPER, INK)[lap % 3], 0.45 if lap % 3 else 0)


def blend_colours(colour: str, other: str, share: float) -> str:
    """Linear interpolation in RGB, from `colour` at share 0 to `other` at share 1."""
    blend = (round(a + (b - a) * share) for a, b in zip(_rgb(colour), _rgb(other), strict=True))
    return "#" + "".join(f"{channel:02x}" for channel in blend)


def tint(colour: str) -> str:
    return blend_colours(colour, PAPER, 0.72)


def text_colour_on(colour: str) -> str:
    """Black or white, whichever reads better on a colour."""
    red, green, blue = ((channel / 255) ** 2.2 for channel in _rgb(colour))
    return INK if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.3 else PAPER


def heat_colour(share: float) -> str:
    """From pale for 0 to dark for 1, so that it also reads in grey."""
    step = min(int(share * (len(_HEAT_STOPS) - 1)), len(_HEAT_STOPS) - 2)
    return blend_colours(_HEAT_STOPS[step], _HEAT_STOPS[step + 1], share * (len(_HEAT_STOPS) - 1) - step)


def _rgb(colour: str) -> bytes:
    return bytes.fromhex(colour[1:7])
