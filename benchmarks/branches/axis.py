"""The fixed coordinates: one for each edge of the unrooted reference tree."""

from functools import cached_property

from paritybench.errors import UsageError

from .tree import Tree, split_of, tip_bits, unrooted

MIN_TIPS = 3
#: Split keys spell out every tip, so axis.tsv grows with the square of this.
MAX_TIPS = 5000


class Axis:
    """Branches are numbered from 0: the tips in written order, then the internal edges in postorder."""

    def __init__(self, written: Tree) -> None:
        if not MIN_TIPS <= len(written.tips) <= MAX_TIPS:
            raise UsageError(
                f"the reference tree has {len(written.tips)} tips; it needs from {MIN_TIPS} to {MAX_TIPS}"
            )
        self.written = written
        self.tree = tree = unrooted(written)
        self.tips = tree.tip_names
        self.bits = tip_bits(tree)
        #: The node below each branch.
        self.nodes = tree.tips + [node for node in tree.postorder() if node and tree.children[node]]
        self.ids = [f"B{number}" for number in range(1, len(self.nodes) + 1)]
        self.by_id = {name: branch for branch, name in enumerate(self.ids)}
        self.labels = [tree.labels[node] for node in self.nodes]
        self.lengths = [tree.lengths[node] for node in self.nodes]
        clades = tree.clades(self.bits)
        self.all_tips = clades[0]
        #: The tips below each branch, as bits.
        self.sides = [clades[node] for node in self.nodes]

    def __len__(self) -> int:
        return len(self.nodes)

    def names(self, tips: int) -> list[str]:
        return [name for name, bit in self.bits.items() if tips & bit]

    def spell(self, side: int) -> str:
        """A split key: each side sorted by code point and joined by `..`, the smaller first, around `||`."""
        halves = ("..".join(sorted(self.names(half))) for half in (side, self.all_tips ^ side))
        return "||".join(sorted(halves))

    @cached_property
    def keys(self) -> list[str]:
        keys = [self.spell(side) for side in self.sides]
        if len(set(keys)) < len(keys):
            raise UsageError("two splits get the same key; rename the tips that hold '..' or '||'")
        return keys

    @cached_property
    def _by_key(self) -> dict[str, int]:
        return {key: branch for branch, key in enumerate(self.keys)}

    @cached_property
    def _by_split(self) -> dict[int, int]:
        return {split_of(side, self.all_tips): branch for branch, side in enumerate(self.sides)}

    def find_id(self, name: str) -> int | None:
        return self.by_id.get(name.upper())

    def find_key(self, key: str) -> int | None:
        """The branch of a split key in any order, since R and `sort` order names by locale."""
        if key in self._by_key:
            return self._by_key[key]
        halves = [half.split("..") for half in key.split("||")]
        if len(halves) != 2 or sorted(halves[0] + halves[1]) != sorted(self.tips):
            return None
        return self._by_split.get(split_of(sum(self.bits[name] for name in halves[0]), self.all_tips))

    def spell_members(self, members: tuple[int, ...]) -> str:
        return "|".join(self.ids[branch] for branch in members)

    def describe(self, branch: int) -> str:
        return self.ids[branch] + (f" ({self.labels[branch]})" if self.labels[branch] else "")
