"""Follows a session from one seat. All that a person is shown comes through here, and so from that seat's view."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from itertools import pairwise

from ..narration.scoreboard import Scoreboard, build_scoreboard
from ..narration.story import NarratedTurn, narrate_events
from ..runtime.events import CounterChanged, Event, PieceLanded, PiecePlaced, TurnStarted, decode_events
from ..runtime.observations import observe_log
from ..runtime.state import Transition
from ..runtime.view import build_view
from .animation import AnimationStep, animate
from .component_styles import Badge, ComponentStyles
from .questions import Question, build_question
from .redacted_story import narrate_redacted
from .scene import TableScene, build_scene
from .session import Session
from .showdown import with_showdown
from .table_extras import note_totals, with_shown_cards, without_idle_counters


class Viewpoint:
    """With no seat, what all can see; with OMNISCIENT, everything. An `index` is into the session's states."""

    def __init__(self, session: Session, styles: ComponentStyles, seat: int | None) -> None:
        self.session, self.styles, self.seat = session, styles, seat
        self._last_decoded: Transition | None = None
        self._events: list[Event] = []
        self._event_counts: list[int] = []  # For each state, how many events the seat has seen up to it.
        self._turn_starts: list[int] = []  # For each turn, the index of its first event.
        self._story_cache: dict[tuple[tuple[int, int], bool], list[NarratedTurn]] = {}

    def _sync(self) -> None:
        """Decode the events of the states that are new since the last call, or of all states after an undo."""
        states, game = self.session.states, self.session.game
        if states.shared_length(len(self._event_counts), self._last_decoded) < len(self._event_counts):
            self._events, self._event_counts, self._turn_starts, self._story_cache = [], [], [], {}
        for transition in states.transitions[len(self._event_counts) :]:
            for event in decode_events(game.program, observe_log(transition.log, self.seat, game.players)):
                if isinstance(event, TurnStarted):
                    self._turn_starts.append(len(self._events))
                self._events.append(event)
            self._last_decoded = transition
            self._event_counts.append(len(self._events))

    def count_seen(self, index: int = -1) -> int:
        """How many events the seat has seen. Unlike an index, this does not count what was done in secret."""
        self._sync()
        return self._event_counts[index]

    def indices_with_news(self, seen: int, most: int | None = None) -> list[int]:
        """The states at which the seat saw something new, after it had seen so many events."""
        self._sync()
        found: list[int] = []
        while (index := bisect_right(self._event_counts, seen)) < len(self._event_counts) and len(found) != most:
            found.append(index)
            seen = self._event_counts[index]
        return found

    def index_after_setup(self) -> int:
        """The first state after setup, or the latest while setup lasts."""
        states = self.session.states
        return next((index for index, state in enumerate(states) if state.turns), len(states) - 1)

    def scene(self, index: int = -1) -> TableScene:
        state = self.session.states[index]
        view = without_idle_counters(with_showdown(state, build_view(state, self.seat)))
        if state.game.layout.piles:
            view = with_shown_cards(view, self._recent_events(index))
        scene = build_scene(self.styles, state, view)
        note_totals(scene, state)
        return scene

    def scoreboard(self, index: int = -1) -> Scoreboard | None:
        """Each seat's score, if the game has one that all may know."""
        return build_scoreboard(self.session.states[index])

    def _recent_events(self, index: int) -> list[Event]:
        """Those since the turn of the seat's last answer began. For a seat that is never asked, those of this turn."""
        states, count = self.session.states, self.count_seen(index)
        asked = self.last_asked(index % len(states)) if self.seat in self.session.humans else index
        turn = 0 if asked is None else states[asked].turns
        return self._events[self._turn_starts[turn - 1] if turn else 0 : count]

    def animation_steps(self, index: int) -> list[AnimationStep]:
        """What happened on the way to a state from the one before. Setup is not animated."""
        self._sync()
        setup_end = self._turn_starts[0] if self._turn_starts else len(self._events)
        start = max(self._event_counts[index - 1] if index else 0, setup_end)
        return list(animate(self.styles, self._events[start : self._event_counts[index]]))

    def last_space_played(self, index: int) -> int | None:
        """The space on which a piece last arrived or a counter last changed, since setup."""
        count = self.count_seen(index)
        first = self._turn_starts[0] if self._turn_starts and self.session.game.layout.spare else count
        for event in (self._events[n] for n in range(count - 1, first, -1)):
            if isinstance(event, PieceLanded | PiecePlaced) and self.styles.space(event.to) is not None:
                return event.to
            if isinstance(event, CounterChanged) and event.holder and event.holder.type.sort == "space":
                return event.holder.code
        return None

    def question(self) -> Question | None:
        """What the seat is asked now, if anything."""
        return (
            build_question(self.styles, self.session.state) if self.seat and self.seat == self.session.waiting else None
        )

    def last_asked(self, before: int | None = None) -> int | None:
        """The latest state in which the seat answered a question; or the latest before an index."""
        states = self.session.states
        earlier = (
            range((len(states) - 1 if before is None else before) - 1, -1, -1)
            if self.seat in self.session.humans
            else ()
        )
        return next((index for index in earlier if self.session.person_asked(states[index]) == self.seat), None)

    def recently_shown_faces(self) -> dict[int, Badge]:
        """By space, the faces now hidden again that were shown in or since the turn of the seat's last answer."""
        turn = self.session.states[self.last_asked() or 0].turns
        since = range(
            bisect_left(self.session.states, turn, key=lambda state: state.turns) + 1, len(self.session.states)
        )
        shown = {beat.space for index in since for beat in self.animation_steps(index) if beat.kind == "show"}
        known = (
            card
            for card in build_view(self.session.state, self.seat).cards
            if not card.in_sight and card.space in shown
        )
        return {
            card.space: self.styles.face(card.face, card.kind) for card in known if card.face and card.space is not None
        }

    def has_just_begun(self, turn: NarratedTurn, index: int = -1) -> bool:
        """Whether a turn has only just begun, so that there is nothing to tell of it."""
        count = self.count_seen(index)
        return 0 < turn.number <= len(self._turn_starts) and self._turn_starts[turn.number - 1] == count - 1

    def story(self, index: int = -1, news: int | None = None, first: int = 0) -> list[NarratedTurn]:
        """The game so far, from turn `first`.

        While cards lie facedown on the board, only turns from `news` on say which lay where.
        """
        state, count = self.session.states[index], self.count_seen(index)
        begun = self._turn_starts[max(first - 1, 0) : bisect_right(self._turn_starts, count - 1)]
        edges = [*begun, count] if first else [0, *begun, count]
        cards = () if state.is_over else build_view(state, self.seat).cards
        is_hiding = any(card.space is not None and not card.in_sight for card in cards)
        turns = []
        for number, span in enumerate(pairwise(edges), first):
            is_redacted = is_hiding and (news is None or number < news)
            if (span, is_redacted) not in self._story_cache:
                labels, events = self.session.game.labels, self._events[slice(*span)]
                told = narrate_redacted(labels, events) if is_redacted else narrate_events(labels, events)
                self._story_cache[span, is_redacted] = [turn._replace(number=number) for turn in told]
            turns += self._story_cache[span, is_redacted]
        return turns
