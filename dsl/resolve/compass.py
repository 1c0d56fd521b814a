"""The points of the compass on square and hexagonal grids, as offsets in rows and columns."""

COMPASS_OFFSETS = {
    "grid": {
        "north": (-1, 0), "northeast": (-1, 1), "east": (0, 1), "southeast": (1, 1),
        "south": (1, 0), "southwest": (1, -1), "west": (0, -1), "northwest": (-1, -1),
    },
    "hex": {
        "northeast": (-1, 1), "east": (0, 1), "southeast": (1, 0),
        "southwest": (1, -1), "west": (0, -1), "northwest": (-1, 0),
    },
}  # fmt: skip
# The points at which a space has a side.
SIDES = {"grid": ("north", "east", "south", "west"), "hex": tuple(COMPASS_OFFSETS["hex"])}
