"""The states of one game from its start, in little more memory than the last of them.

Only some states are kept, as checkpoints. The others are played again from the checkpoint before them when asked for.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, overload

from ..runtime.random_streams import RandomStreams
from ..runtime.state import State, Transition

CHECKPOINT_INTERVAL = 64


class _Moment(NamedTuple):
    """A state, and the random streams as they stand there, so that going back brings the same dice again."""

    state: State
    streams: RandomStreams

    def after(self, action: int) -> _Moment:
        state, streams = self
        if state.is_chance:
            streams = streams.copy()
            state.sample_action(streams)
        return _Moment(state.after(action), streams)


class StateHistory(Sequence[State]):
    """A state that is asked for twice may come as two objects, but its entry in `transitions` stays the same one."""

    def __init__(self, start: State, streams: RandomStreams) -> None:
        self.transitions: list[Transition] = [start.last_transition]
        self._checkpoints = [_Moment(start, streams)]
        self._latest = [self._checkpoints[0]]  # Every moment from the last checkpoint on.
        self._earlier: tuple[int, list[_Moment]] = (-1, [])  # Those from one other checkpoint, with its number.

    @property
    def streams(self) -> RandomStreams:
        """As they stand now. They must be copied before they are drawn from."""
        return self._latest[-1].streams

    def take(self, action: int) -> None:
        """Go on by one action. A fault in the rules leaves the history as it was."""
        moment = self._latest[-1].after(action)
        if len(self._latest) == CHECKPOINT_INTERVAL:
            self._earlier, self._latest = (len(self._checkpoints) - 1, self._latest), [moment]
            self._checkpoints.append(moment)
        else:
            self._latest.append(moment)
        self.transitions.append(moment.state.last_transition)

    def go_back_to(self, index: int) -> None:
        checkpoint, offset = divmod(index, CHECKPOINT_INTERVAL)
        self._latest, self._earlier = self._moments_from(checkpoint)[: offset + 1], (-1, [])
        del self.transitions[index + 1 :], self._checkpoints[checkpoint + 1 :]

    def shared_length(self, length: int, last: Transition | None) -> int:
        """How many states are still the same as when there were `length`, the last reached by this transition."""
        while last and (length > len(self) or self.transitions[length - 1] is not last):
            length, last = length - 1, last.previous
        return length if last else 0

    def __len__(self) -> int:
        return len(self.transitions)

    @overload
    def __getitem__(self, index: int) -> State: ...
    @overload
    def __getitem__(self, index: slice) -> list[State]: ...
    def __getitem__(self, index: int | slice) -> State | list[State]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        checkpoint, offset = divmod(range(len(self))[index], CHECKPOINT_INTERVAL)
        return self._moments_from(checkpoint)[offset].state

    def _moments_from(self, checkpoint: int) -> list[_Moment]:
        if checkpoint == len(self._checkpoints) - 1:
            return self._latest
        number, moments = self._earlier
        if number != checkpoint:
            moments, first = [self._checkpoints[checkpoint]], checkpoint * CHECKPOINT_INTERVAL
            for transition in self.transitions[first + 1 : first + CHECKPOINT_INTERVAL]:
                state, streams = moments[-1].after(transition.action or 0)
                moments.append(_Moment(State(state.game, state.machine_state, transition), streams))
            self._earlier = checkpoint, moments
        return moments
