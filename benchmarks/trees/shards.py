"""For each operation, why both sides compute the same quantity: what it is, its keys, and its rule."""

from dataclasses import dataclass

from paritybench import Distribution, MaxAbs, Observation, SameLabels
from paritybench.registry.rules import Rule

#: Rounding in sums of a few lengths.
_ROUNDING = MaxAbs(1e-12)
#: Two optimisers that stop at different points near one maximum.
_OPTIMISED = MaxAbs(5e-5)
_EQUAL = SameLabels()


def _observed(name: str, rule: Rule, key: str) -> Observation:
    return Observation(name, rule, key, required=True)


_CLADES = _observed("clades", _EQUAL, "clade")
_ROOTED = (_CLADES, _observed("lengths", _ROUNDING, "clade below the edge"))
_WITH_STEM = (*_ROOTED, _observed("stem", _ROUNDING, "clade of the root"))
_WHOLE = (*_WITH_STEM, _observed("labels", _EQUAL, "clade and its label"))
_SPLITS = _observed("splits", _EQUAL, "split")
_UNROOTED = (_SPLITS, _observed("lengths", _ROUNDING, "split"))
_DISTANCES = (_observed("distances", _ROUNDING, "pair of taxa"),)

_AS_WRITTEN = "The root is where the tree is written."
_LENGTHS = f"{_AS_WRITTEN} An absent length is NaN; an absent edge above the root is 0."
_JOINED = "The two edges of a two-way root are one split, and their lengths are added."


@dataclass(frozen=True)
class Operation:
    shard: str
    estimand: str
    ape: str
    observations: tuple[Observation, ...]
    normalization: str = _AS_WRITTEN
    #: The adapters' function, where it is not named after the shard.
    function: str = ""


READ = Operation("read", "The tree that a Newick file holds", "read.tree", _WHOLE, _LENGTHS)
WRITE = Operation(
    "write",
    "A tree after the library has written it as Newick and read it back",
    "write.tree(digits = 17), which loses no digit",
    _WHOLE,
    _LENGTHS,
)
ROOT = Operation(
    "root",
    "The tree rooted on the edge between an outgroup and the other tips",
    "root(resolve.root = TRUE)",
    (_observed("root", _EQUAL, "clade below the root"), *_UNROOTED),
    f"{_JOINED} An outgroup does not say where on that edge the root lies.",
)
UNROOT = Operation(
    "unroot", "The tree without its two-way root", "unroot", _UNROOTED, "Each edge is named by its split."
)
DROP_TIPS = Operation("drop_tips", "The tree without the named tips", "drop.tip", _WITH_STEM, _LENGTHS)
KEEP_TIPS = Operation("keep_tips", "The tree on the named tips alone", "keep.tip", _WITH_STEM, _LENGTHS)
EXTRACT_CLADE = Operation(
    "extract_clade",
    "The subtree below a labelled node",
    "extract.clade",
    _ROOTED,
    f"{_AS_WRITTEN} The edge above the node is not part of the subtree.",
)
MRCA = Operation(
    "mrca",
    "The most recent common ancestor of the named tips",
    "getMRCA",
    (_observed("ancestor", _EQUAL, "clade"),),
)
MONOPHYLY = Operation(
    "monophyly",
    "Whether the named tips are a clade or, if the tree is taken as unrooted, one side of a split",
    "is.monophyletic",
    (_observed("monophyletic", _EQUAL, "the named taxa"),),
    "True is 1 and false is 0.",
)
ULTRAMETRICITY = Operation(
    "ultrametricity",
    "Whether the tips' depths span at most 1.49e-8 of the greatest",
    "is.ultrametric",
    (_observed("ultrametric", _EQUAL, "the tree's taxa"),),
    "True is 1 and false is 0.",
)
CONSENSUS = Operation(
    "consensus",
    "The clades that all (strict) or more than half of the trees hold",
    "consensus(rooted = TRUE)",
    (_CLADES,),
)
SPLIT_CONSENSUS = Operation(
    "consensus",
    "The splits that all (strict) or more than half of the trees hold",
    "consensus(rooted = FALSE)",
    (_SPLITS,),
    "The two edges of a two-way root are one split.",
)
CLADE_SUPPORT = Operation(
    "clade_support",
    "For each clade below a tree's root, the share of a set of trees that hold it",
    "prop.clades(rooted = TRUE)",
    (_observed("support", _ROUNDING, "clade"),),
    "Counts and percentages become shares. ape's NA and Biopython's None for a clade in no tree are 0.",
)
COPHENETIC = Operation("cophenetic", "The path length between two tips", "cophenetic.phylo", _DISTANCES)
COVARIANCE = Operation(
    "covariance",
    "The path length from the root that two tips share",
    "vcv",
    (_observed("covariance", _ROUNDING, "ordered pair of taxa"),),
)
TOPOLOGICAL_DISTANCE = Operation(
    "topological_distance",
    "The number of splits that only one of two trees holds",
    "dist.topo",
    (_observed("distance", _EQUAL, "the trees' taxa"),),
    "Both trees are taken as unrooted.",
)
NODE_DEPTHS = Operation(
    "node_depths",
    "The path length from the root to each node",
    "node.depth.edgelength",
    (_observed("depths", _ROUNDING, "clade"),),
)
CONTRASTS = Operation(
    "contrasts",
    "Felsenstein's standardised independent contrasts, and their variances",
    "pic",
    tuple(_observed(name, _ROUNDING, "the two sister clades") for name in ("contrasts", "variances")),
    "Each contrast is signed as the clade that sorts first minus its sister.",
)
CONTINUOUS_STATES = Operation(
    "ancestral_states",
    "Each node's Brownian estimate from the tips below it",
    'ace(method = "pic")',
    (_observed("states", _ROUNDING, "clade"),),
    function="continuous_states",
)
DISCRETE_STATES = Operation(
    "ancestral_states",
    "Each node's marginal state probabilities, at the most likely equal rate and with a flat root prior",
    'ace(type = "discrete", model = "ER")',
    (_observed("probabilities", _OPTIMISED, "clade and state"),),
    function="discrete_states",
)
NEIGHBOUR_JOINING = Operation(
    "neighbour_joining", "The neighbour-joining tree of a distance matrix", "nj", _UNROOTED, _JOINED
)
DNA_DISTANCES = Operation(
    "dna_distances",
    "Substitutions per site between two aligned sequences, without gaps and ambiguity codes",
    "dist.dna",
    _DISTANCES,
    "An undefined distance is NaN.",
)
COALESCENT = Operation(
    "coalescent",
    "The height, total length and number of cherries of a Kingman coalescent tree, over seeds",
    "rcoal",
    tuple(_observed(name, Distribution(), "name alone") for name in ("height", "total_length", "cherries")),
    "Time is in coalescent units. The random streams differ, so no two trees are paired.",
)
