"""Rewrites the refused lines of a whole game, once its variants are merged and its names are known."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ...diagnostics import Diagnostic, Span
from ..lines import SourceLine, all_lines, with_block_filled
from ..tree import Syntax
from .context import Additions, Context, Place, UnclearError
from .line_text import lines_of, text_of
from .moving import kind_landed_on
from .rewriter import diagnose_unclear, plain_reading
from .vocabulary import ROLL, Vocabulary

_SCRIPT_HEADING = re.compile(r"(?:setup|turn|given):|(?:rule|to|when|whenever|add rule|new rule) ")


def is_within(at: Span, line: SourceLine) -> bool:
    """Whether a span starts in a line."""
    return at.file == line.tokens[-1].at.file and line.tokens[0].at.line <= at.line <= line.tokens[-1].at.end_line


class GameRewriter:
    """Rewrites the lines that the parser refused, and those in which one of `refused` starts."""

    def __init__(self, lines: Sequence[SourceLine], nodes: Sequence[Syntax], players: int) -> None:
        self.lines = lines
        self.game = Vocabulary(lines, nodes, players)
        self.refused: list[Span] = []
        self.rewritten: dict[Span, str] = {}  # The first plain line of each line that was rewritten.
        self.errors: list[Diagnostic] = []
        self._remembered: dict[str, SourceLine] = {}
        self._after_roll: list[SourceLine] = []

    def plain_lines(self) -> list[SourceLine]:
        """The game's declarations, as new lines that have still to be parsed."""
        self.errors, self._remembered, self._after_roll = [], {}, []
        lines = self._block(self.lines, Context(self.game, "top"), ())
        for line in lines:
            if line.tokens[0].word == "turn" and (self._remembered or self._after_roll):
                resets = [lines_of(f"set last_{name} to 0", user)[0] for name, user in self._remembered.items()]
                line.block = self._with_roll_lines(line.block)
                line.block[:0] = resets * (not ROLL.match(self.game.turn[0]))
        return lines + [lines_of(f"counter last_{name} = 0", user)[0] for name, user in self._remembered.items()]

    def _block(self, lines: Sequence[SourceLine], context: Context, later: tuple[SourceLine, ...]) -> list[SourceLine]:
        done: list[SourceLine] = []
        for index, line in enumerate(lines):
            rest = () if context.place == "top" else (*lines[index + 1 :], *later)
            additions = Additions()
            plain = self._reading(line, replace(context, additions=additions), rest)
            texts = [text_of(each.tokens).lower() for each in plain or [line]]
            heading = texts[-1]
            if line.block:
                inner = replace(
                    context,
                    place="script" if additions.after_roll else _place_under(heading, context.place),
                    headings=(*context.headings, "turn:" if additions.after_roll else heading),
                    before=(*context.before, *self._turn_rolls() * bool(additions.after_roll), heading),
                )
                block = self._block(line.block, inner, rest)
            else:
                block = []
            new = (
                with_block_filled(plain, block) if plain else [replace(line, block=block, plain=None, rewritable=False)]
            )
            (self._after_roll if additions.after_roll else done).extend(new)
            self._remembered |= dict.fromkeys(sorted(additions.remembered - self._remembered.keys()), line)
            if context.place != "top":
                choices = [text_of(each.tokens).lower() for each in block] if heading == "choose:" else []
                simple = [text for text in texts if not text.endswith(":")]
                context = replace(context, before=(*context.before, *simple, *choices))
        return done

    def _turn_rolls(self) -> list[str]:
        return [text for text in self.game.turn if ROLL.match(text)]

    def _reading(self, line: SourceLine, context: Context, later: Sequence[SourceLine]) -> list[SourceLine] | None:
        refused = line.plain or any(is_within(at, line) for at in self.refused) or self._is_affected(line, context)
        if not refused:
            return None
        rest = tuple(text_of(each.tokens).lower() for each in all_lines(later))
        first = text_of(line.block[0].tokens) if line.block else ""
        try:
            plain = plain_reading(line, replace(context, later=rest, first_in_block=first))
        except UnclearError as error:
            self.errors.append(diagnose_unclear(error, line))
            return None
        if plain:
            self.rewritten[line.at] = text_of(plain[0].tokens)
        return plain

    def _is_affected(self, line: SourceLine, context: Context) -> bool:
        """Whether a line that resolves is rewritten all the same: it could only fail in play, or there are teams."""
        if re.search(r" wins?(?:, because .*)?$", text_of(line.tokens).lower()):
            return bool(self.game.first(r"(teams)\b.*"))
        kind = kind_landed_on(context)
        if not kind or not re.search(rf"\bthe other {kind}(?:'s| to |$)", text_of(line.tokens).lower()):
            return False
        pieces = self.game.pieces[kind]
        count = max(len(pieces.names), 1) * (self.game.players if pieces.per_player else 1)
        leaves_play = self.game.first(rf"take (?!.*\b(?:{'|'.join(self.game.faces) or '-'})\b)(.*) out of play")
        return (count > 2 or (pieces.per_player and pieces.has_copies and count > 1)) and not leaves_play

    def _with_roll_lines(self, lines: list[SourceLine]) -> list[SourceLine]:
        """A block of the turn, with what must follow each roll."""
        done: list[SourceLine] = []
        rolls = [ROLL.match(text_of(line.tokens).lower()) for line in lines]
        for line, roll, following in zip(lines, rolls, [*rolls[1:], None], strict=False):
            done.append(replace(line, block=self._with_roll_lines(line.block)))
            for name in roll[2].split(", ") if roll else ():
                if name in self._remembered:
                    done += lines_of(f"set last_{name} to {name}", self._remembered[name])
            if roll and not following:
                done += self._after_roll
        return done


def _place_under(heading: str, place: Place) -> Place:
    if heading == "choose:":
        return "other"
    if place == "script" or _SCRIPT_HEADING.match(heading):
        return "script"
    return "board" if heading == "board:" else "other"
