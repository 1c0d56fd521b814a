"""The games that come with rulesrun."""

from pathlib import Path

FOLDER = Path(__file__).resolve().parent.parent / "games"


def games() -> dict[str, Path]:
    """Every bundled game by name, then every bundled variant."""
    return {path.stem: path for folder in (FOLDER, FOLDER / "variants") for path in sorted(folder.glob("*.rules"))}


def find(name: str) -> Path | None:
    """The bundled game that `forest`, `forest.rules` or `games/forest.rules` means."""
    name = name.replace("\\", "/").lower().removeprefix("games/").removeprefix("variants/")
    return games().get(name.removesuffix(".rules"))
