"""How the game links its actors, and the spawn cache that it fills them from."""

from collections.abc import Sequence

MOST_ACTORS = 255
LINK_TABLE_LENGTH = 64
LINK_OFFSET_BITS = 25
SPAWN_BLOCK_SIZE = 0x208
SPAWN_BLOCK_COUNT = 4  # they lie just below the pointer to the one in use


def split_link(link: int) -> tuple[int, int]:
    """The index into the link table, and the low bits of the address."""
    high, low = divmod(link, 1 << LINK_OFFSET_BITS)
    return high % LINK_TABLE_LENGTH, low


def follow_link(link: int, table: Sequence[int]) -> int:
    """The address of the next actor, or 0 at the end."""
    index, low = split_link(link)
    return table[index] | low if link else 0
