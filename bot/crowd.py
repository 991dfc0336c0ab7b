"""Keeping one member from crowding out the others."""

from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from rules.refusal import OverLimit


class Crowd:
    """Counts what each member has under way. Nothing is kept for one who has nothing."""

    def __init__(self, most: int, refusal: str) -> None:
        self._most = most
        self._refusal = refusal
        self._under_way: Counter[Hashable] = Counter()

    def __len__(self) -> int:
        return len(self._under_way)

    def enter(self, member: Hashable) -> None:
        if self._under_way[member] >= self._most:
            raise OverLimit(self._refusal)
        self._under_way[member] += 1

    def leave(self, member: Hashable) -> None:
        self._under_way[member] -= 1
        if not self._under_way[member]:
            del self._under_way[member]

    @contextmanager
    def turn(self, member: Hashable) -> Iterator[None]:
        self.enter(member)
        try:
            yield
        finally:
            self.leave(member)
