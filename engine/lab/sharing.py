"""Doing once for each clip what several recipes have in common, while timing each as if it ran alone."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

from engine.recognizer import Recognizer
from engine.training import TrainedBranch, hear
from engine.types import Opinion, Samples, Selection, Speech

T = TypeVar("T")


class Memo:
    def __init__(self) -> None:
        self._entries: dict[object, tuple[Any, float]] = {}  # each value, and the seconds that it took
        self._used: set[object] = set()
        self._started_s = 0.0

    def next_clip(self) -> None:
        self._entries.clear()

    def next_recipe(self) -> None:
        self._used.clear()
        self._started_s = time.process_time()

    def seconds(self) -> float:
        """Processor time since `next_recipe`, with that of the work which earlier recipes did for this one."""
        return time.process_time() - self._started_s

    def once(self, key: object, compute: Callable[[], T]) -> T:
        if key not in self._entries:
            started_s = time.process_time()
            self._entries[key] = compute(), time.process_time() - started_s
        elif key not in self._used:
            self._started_s -= self._entries[key][1]
        self._used.add(key)
        return self._entries[key][0]


@dataclass(frozen=True)
class _Selected:
    selection: Selection

    def select(self, samples: Samples) -> Selection:
        return self.selection


@dataclass(frozen=True)
class _SharingBranch(TrainedBranch):
    memo: Memo

    def hear(self, samples: Samples) -> Speech:
        branch = self.branch
        selection = self.memo.once(branch.selector, partial(branch.selector.select, samples))
        heard = partial(hear, replace(branch, selector=_Selected(selection)), self.transforms, samples)
        # A copy keeps nothing that was measured of it, which the next recipe would get for no time.
        return replace(self.memo.once(branch.front_end, heard))

    def opinion(self, samples: Samples, earlier: Sequence[Opinion] = ()) -> Opinion:
        speech = self.hear(samples)  # so that its time counts even when the opinion is remembered
        return replace(self.memo.once(self.branch, partial(super().opinion, samples, earlier)), speech=speech)


def sharing(recognizer: Recognizer, memo: Memo) -> Recognizer:
    """Those that share a memo must be trained on the same voices, and be given one clip until `next_clip`."""
    branches = tuple(_SharingBranch(**vars(trained), memo=memo) for trained in recognizer.branches)
    check = recognizer.stranger_check
    return replace(recognizer, branches=branches, stranger_check=check and sharing(check, memo))
