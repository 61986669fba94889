"""Where a reference's output comes from when it is not a row of the run: a snapshot, the cache, or a call."""

from contextlib import suppress

from ..environments.builds import NO_BUILD
from ..gates.rulings import missing_output
from ..plan.model import Job, Row
from ..records.arrays import Damaged
from ..records.snapshots import Binding, current_snapshot, snapshot_path
from ..records.store import Oracle, Record
from ..registry.methods import Reference
from .sampling import Bench
from .settings import Workspace


def reference_of(job: Job, variant: str) -> Reference | None:
    """A variant by its name; with none, the canonical oracle."""
    return job.method.variants.get(variant) if variant else job.method.oracle


def _binding(workspace: Workspace, job: Job, variant: str) -> Binding:
    reference = reference_of(job, variant)
    assert reference
    return Binding.of(job, reference, workspace.data.content(job))


def from_snapshot(workspace: Workspace, job: Job, variant: str = "") -> Oracle | str:
    """The tracked snapshot, or why it cannot serve."""
    problem = "missing"
    for tracked in workspace.tracked:
        if (path := snapshot_path(tracked, job, variant)).exists():
            try:
                snapshot = current_snapshot(path, _binding(workspace, job, variant))
                arrays = {name: workspace.arrays.put(values) for name, values in snapshot.outputs.items()}
                return Oracle(arrays, snapshot.versions, "snapshot")
            except Damaged as error:
                problem = str(error)
    return problem


def stored(workspace: Workspace, job: Job, variant: str = "") -> Oracle | str:
    """The tracked snapshot, else what an earlier run cached, else why neither can serve."""
    found = from_snapshot(workspace, job, variant)
    if isinstance(found, str) and (cached := workspace.store.oracle(_binding(workspace, job, variant).name)):
        with suppress(Damaged):
            workspace.arrays.outputs(cached.arrays)
            return cached
    return found


def remember(workspace: Workspace, job: Job, record: Record, variant: str = "") -> None:
    binding = _binding(workspace, job, variant)
    workspace.store.save_oracle(binding.name, Oracle(record.arrays, record.versions, "cache"))


def call(bench: Bench, job: Job, variant: str = "") -> Record:
    """Run a reference once, untimed, and cache what it gives."""
    reference = reference_of(job, variant)
    assert reference
    record = bench.once(job, Row(reference.backend, 1, NO_BUILD, reference))
    if record.outcome == "ok" and not variant and (lacking := missing_output(job.method, record.arrays)):
        record.outcome, record.reason = "error", f"missing output: {lacking}"
    if record.outcome == "ok":
        remember(bench.workspace, job, record, variant)
    return record
