"""A message that is ready to send, and never too long."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from bot.messages.text import CONTENT_LIMIT, leading, length

Row = dict[str, Any]
ATTACHED = "-# The whole text is attached."


class Attached(NamedTuple):
    name: str
    data: bytes
    about: str = ""


class Board(NamedTuple):
    title: str
    text: str
    footer: str


class Post(NamedTuple):
    content: str
    rows: Sequence[Row] = ()
    pings: frozenset[str] = frozenset()  # nobody else is notified, whatever the text says
    files: Sequence[Attached] = ()
    board: Board | None = None


def fitted(lines: list[str], ending: str = "", brief: list[str] | None = None) -> Post:
    """Return a post of `lines` and then `ending`. If that is too long, it shows what it can and attaches it all."""
    whole = "\n".join([*lines, ending] if ending else lines)
    if length(whole) <= CONTENT_LIMIT:
        return Post(whole)
    shown = leading(brief or lines, CONTENT_LIMIT - length(ending) - len(ATTACHED) - 1)
    return Post("\n".join([*shown, ATTACHED, ending]).strip(), files=[Attached("details.txt", whole.encode())])
