"""English spelling and grammar for messages: plurals, articles and lists. Nothing here knows of games."""

from collections.abc import Iterable


def without_underscores(name: str) -> str:
    return name.replace("_", " ")


def capitalise(text: str) -> str:
    return text[:1].upper() + text[1:]


def join_with_and(items: Iterable[str]) -> str:
    *most, last = list(items) or ["nothing"]
    return f"{', '.join(most)} and {last}" if most else last


def quantify(count: int, noun: str) -> str:
    """`a tile`, `3 tiles`."""
    return f"{'an' if noun[:1].casefold() in 'aeiou' else 'a'} {noun}" if count == 1 else f"{count} {pluralise(noun)}"


def format_count(count: float, noun: str) -> str:
    """`1 game`, `3,000 games`."""
    return f"{count:,.12g} {noun if count == 1 else pluralise(noun)}"


def pluralise(noun: str) -> str:
    if noun == "die" or noun.endswith(" die"):
        return f"{noun[:-1]}ce"
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return f"{noun[:-1]}ies"
    if noun == "man" or noun.endswith(" man"):
        return f"{noun[:-2]}en"
    return noun + ("es" if noun.endswith(("s", "x", "ch", "sh")) else "s")
