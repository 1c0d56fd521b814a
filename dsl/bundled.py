"""The games that come with rulesrun."""

from pathlib import Path

FOLDER = Path(__file__).resolve().parent.parent / "games"

# These names mean the bundled game even beside a file NAME.rules, which may well be a variant of it. No name is ever
# added: a user may already have a file of that name, and it must go on meaning that file.
RESERVED_NAMES = frozenset({
    "breakthrough", "cherry_o", "connect_four", "first_orchard", "forest", "forest_head_start", "forest_junior",
    "forest_no_camping", "forest_small", "goofspiel", "goose", "kalah", "kuhn", "ludo", "memory", "othello", "pig",
    "snakes", "snakes_48", "snow_white", "snow_white_fair_wheels", "snow_white_head_start",
    "snow_white_kind_apples", "snow_white_short", "tic_tac_toe", "ur",
})  # fmt: skip


def games() -> dict[str, Path]:
    """Every bundled game by name, then every bundled variant."""
    return {path.stem: path for folder in (FOLDER, FOLDER / "variants") for path in sorted(folder.glob("*.rules"))}


def is_shadowed(name: str) -> bool:
    """Whether a command takes a bundled game's name for a file in the current folder."""
    return Path(name).is_file() or (name not in RESERVED_NAMES and Path(f"{name}.rules").is_file())


def find(name: str) -> Path | None:
    """The bundled game that `forest`, `forest.rules` or `games/forest.rules` means."""
    name = name.replace("\\", "/").lower().removeprefix("games/").removeprefix("variants/")
    return games().get(name.removesuffix(".rules"))
