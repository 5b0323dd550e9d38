"""Progress bars, on the error stream so that tables can be piped."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

_Item = TypeVar("_Item")
# Reports that this share of a stage is done.
Advance = Callable[[float], None]


def silent(share: float) -> None:
    """Report nothing."""


def each_of(items: Iterable[_Item], count: int, advance: Advance) -> Iterator[_Item]:
    """Report each of `count` items as it arrives."""
    for item in items:
        yield item
        advance(1 / count)


def part(advance: Advance, weight: float) -> Advance:
    """Report a step that makes up `weight` of a stage."""
    return lambda share: advance(share * weight)


@contextmanager
def stage(title: str, shown: bool) -> Iterator[Advance]:
    """Show a bar while the block runs."""
    if not shown:
        yield silent
        return
    columns = (TextColumn("{task.description:<26}"), BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), refresh_per_second=4) as bars:
        bar = bars.add_task(title, total=1)
        yield lambda share: bars.advance(bar, share)
        bars.update(bar, completed=1)
