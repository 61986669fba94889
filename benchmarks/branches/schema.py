"""Every table of the audit. Its readers and writers use these, and `document` publishes them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

FORMAT_VERSION = 1

STATES = ("observed", "NA_fuse", "NA_struct")
OBSERVED, FUSED, ABSENT = range(3)
DISPOSITIONS = PASS, FAIL, NOT_EXPOSED, UNRESOLVED = "PASS", "FAIL", "NOT-EXPOSED", "UNRESOLVED"
CONTRACTS = ("primitive", "composite", "representation")
EXPOSURES = ("exposed", "not_exposed", "unknown")
VALUE_KINDS = ("length", "other")
ROLES = ("baseline", "reordered", "root_shift", "no_op")
MISSING = ("", "NA", "NaN", "N/A", "#N/A", "<NA>", "null", "None")

#: What can be found in a cell, with its words in a summary. All but the first two are mismatches.
FINDINGS = {
    "ok": "as expected",
    "no_ruling": "without a ruling",
    "dropout": "dropout{s}",
    "misfiled_composite": "misfiled composite{s}",
    "half_composite": "halved composite{s}",
    "number_in_fused": "other number{s} where fused",
    "number_in_absent": "number{s} where absent",
    "wrong_value": "wrong value{s}",
    "wrong_state": "wrongly named state{s}",
    "appeared": "value{s} that the baseline lacks",
}


@dataclass(frozen=True)
class Column:
    name: str
    description: str
    type: str = "string"
    #: False: a file may leave the column out.
    required: bool = True
    choices: Sequence[str] = ()
    #: Other headers that a reader takes for it.
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True)
class Table:
    name: str
    description: str
    key: tuple[str, ...]
    columns: tuple[Column, ...]


_GENE = Column("gene", "A gene of the ledger.", aliases=("gene_id",))
_BRANCH = Column("branch_id", "B1, B2, ...: tips in written order, then internal edges in postorder.")
_SPLIT_KEY = "Each side's tips sorted and joined by '..'; the smaller string first, then '||'."
_STATE = Column("state", "The oracle's state.", choices=STATES)
_MEMBERS = Column("members", "The branch ids of one fused edge, joined by '|'.")
_VALUE = Column("value", "A number, or NA. Zero is a number.", "number")
_EXPECTED = Column("expected", "The value due, or NA.", "number")
_FINDING = Column("finding", "How the value compares.", choices=tuple(FINDINGS))
_REPRESENTATION = Column("representation", "One way of writing the tree.", aliases=("gene",))
_ROLE = Column("role", "What the representation is meant to be.", choices=ROLES)
_CLAIM = (
    Column("branch_id", "As in axis.tsv. Give this, split_key or both; both must agree.", required=False),
    Column("split_key", _SPLIT_KEY, required=False),
    Column("value", "A number, NA, or the kind of NA (NA_fuse, NA_struct). Zero is a number.", "any"),
    Column("state", "The state that the participant claims.", required=False, choices=STATES),
)

AXIS = Table(
    "axis",
    "The branches of the unrooted reference tree.",
    ("branch_id",),
    (
        _BRANCH,
        Column("split_key", _SPLIT_KEY),
        Column("label", "The label of the node below the branch, if it has one."),
        Column("length", "Its length in the reference, or NA.", "number"),
    ),
)
GENES = Table(
    "genes",
    "Every gene that the ledger was given.",
    ("gene",),
    (
        _GENE,
        Column("status", "Whether the ledger has rows for it.", choices=("included", "excluded")),
        Column("deleted_tips", "The reference's tips that it lacks, joined by '..'."),
        Column("unresolved", "Surviving branches that its tree hides in a polytomy, joined by '|'."),
        Column("reason", "Why it is excluded."),
    ),
)
PRIMITIVE = Table(
    "primitive",
    "The oracle's state of every branch.",
    ("gene", "branch_id"),
    (_GENE, _BRANCH, _STATE, _VALUE),
)
COMPOSITE = Table(
    "composite",
    "Fused edges and their lengths: the oracle's, or a participant's (score --composites).",
    ("gene", "members"),
    (_GENE, _MEMBERS, _VALUE),
)
LAYER = Table("layer", "A participant's row for every gene and branch (score --input).", (), (_GENE, *_CLAIM))
CONTROL_LAYER = Table(
    "control_layer",
    "A participant's row for every representation and branch (score-controls --input).",
    (),
    (_REPRESENTATION, *_CLAIM),
)
EXPOSURE = Table(
    "exposure",
    "What a layer claims. A contract without a row is unknown.",
    ("contract",),
    (
        Column("contract", "Which promise the row is about.", choices=CONTRACTS),
        Column("exposure", "Whether the layer makes it.", choices=EXPOSURES),
        Column(
            "values",
            "Only lengths (the default) are compared with the ledger's.",
            "string",
            False,
            VALUE_KINDS,
        ),
        Column("quantity", "What the numbers are, in words.", required=False),
    ),
)
CONTROLS = Table(
    "controls",
    "Representations of one tree.",
    ("representation",),
    (_REPRESENTATION, _ROLE, Column("file", "Its Newick file, relative to this table.")),
)
CERTIFICATION = Table(
    "certification",
    "Whether each representation is what its role says.",
    ("representation",),
    (
        _REPRESENTATION,
        _ROLE,
        Column("equivalent", "It has the baseline's tips, splits and lengths.", "boolean"),
        Column("root_moved", "Its written root parts the tips otherwise than the baseline's.", "boolean"),
        Column("certified", "It is equivalent and does what its role says.", "boolean"),
        Column("reason", "Why it is not certified."),
        Column("tree_digest", "A hash of the tree that was certified."),
    ),
)
CELLS = Table(
    "cells",
    "The comparison of every cell. For controls, gene is the representation and the baseline is due.",
    ("gene", "branch_id"),
    (_GENE, _BRANCH, _STATE, _EXPECTED, _VALUE, _FINDING),
)
COMPOSITE_CELLS = Table(
    "composite_cells",
    "The comparison of every fused edge.",
    ("gene", "members"),
    (_GENE, _MEMBERS, _EXPECTED, _VALUE, _FINDING),
)
SUMMARY = Table(
    "summary",
    "One disposition for each layer and contract, with the number of cells of each finding.",
    ("layer", "contract"),
    (
        Column("layer", "The output layer."),
        Column("contract", "Which promise was judged.", choices=CONTRACTS),
        Column("disposition", "Only FAIL is a failure.", choices=DISPOSITIONS),
        Column("cells", "How many cells were compared.", "integer"),
        *(Column(name, f"Cells: {words.format(s='s')}.", "integer") for name, words in FINDINGS.items()),
        Column("tolerance", "The largest absolute difference that counts as equal.", "number"),
        Column("note", "What limits or explains the disposition."),
        Column("format_version", "The version of these schemas.", "integer"),
    ),
)
TABLES = (
    *(AXIS, GENES, PRIMITIVE, COMPOSITE, LAYER, EXPOSURE),
    *(CONTROLS, CERTIFICATION, CONTROL_LAYER, CELLS, COMPOSITE_CELLS, SUMMARY),
)


def _field(column: Column) -> dict[str, Any]:
    field: dict[str, Any] = {"name": column.name, "type": column.type, "description": column.description}
    if column.choices:
        field["constraints"] = {"enum": list(column.choices)}
    if column.type == "number":
        field["missingValues"] = list(MISSING)
    return field | {"optionalColumn": not column.required}


def document() -> dict[str, Any]:
    schemas = {
        table.name: {
            "description": table.description,
            "fields": [_field(column) for column in table.columns],
            **({"primaryKey": list(table.key)} if table.key else {}),
        }
        for table in TABLES
    }
    return {"format_version": FORMAT_VERSION, "dialect": {"delimiter": "\t"}, "tables": schemas}
