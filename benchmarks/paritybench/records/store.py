"""What each row did, committed to SQLite as it ends. Verdicts are not stored: gates recompute them."""

import sqlite3
import threading
from pathlib import Path

import msgspec
from filelock import FileLock

from ..errors import UsageError
from ..plan.keys import Key

FORMAT_VERSION = 1

_SCHEMA = """
CREATE TABLE IF NOT EXISTS records (
    cell TEXT, row TEXT, key BLOB, body BLOB, settled INTEGER, UNIQUE (cell, row, key));
CREATE TABLE IF NOT EXISTS oracles (binding TEXT PRIMARY KEY, body BLOB);
"""


class Record(msgspec.Struct, omit_defaults=True, gc=False):
    #: ok, not_available, not_run, not_installed, error, timeout or memory.
    outcome: str
    reason: str = ""
    key: Key | None = None
    #: Milliseconds a call, warm-up excluded. Each is the mean of `batch` calls.
    samples: list[float] = []
    batch: int = 1
    cpu_ms: float | None = None
    peak_mb: float | None = None
    #: What the row cost in all, for estimates.
    seconds: float = 0.0
    arrays: dict[str, str] = {}
    versions: str = ""
    host: str = ""
    #: True: other rows had run in its worker.
    reused: bool = False
    #: The seconds or bytes at which it was stopped. A higher limit puts it out of date.
    limit: float = 0.0
    note: str = ""


class Oracle(msgspec.Struct):
    """What a reference gave on one cell."""

    arrays: dict[str, str]
    versions: str
    #: live, snapshot or cache.
    source: str


_encode, _decode = msgspec.msgpack.encode, msgspec.msgpack.Decoder(Record).decode


class Store:
    """Safe for several threads and several runs at once."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._lock = threading.Lock()
        self._db = sqlite3.connect(path, timeout=120, isolation_level=None, check_same_thread=False)
        with FileLock(f"{path}.lock"):  # SQLite does not wait for its turn to change journal mode
            try:
                (version,) = self._db.execute("PRAGMA user_version").fetchone()
            except sqlite3.DatabaseError as error:
                raise UsageError(f"cannot read the stored rows in {path}: {error}") from error
            if version > FORMAT_VERSION:
                raise UsageError(f"{path} has format {version}, which needs a newer paritybench")
            if not version:
                self._db.executescript(
                    f"PRAGMA journal_mode=WAL; {_SCHEMA} PRAGMA user_version={FORMAT_VERSION}"
                )
        self._db.execute("PRAGMA synchronous=NORMAL")

    def _execute(self, statement: str, *values: object) -> list[tuple[str, bytes, int]]:
        with self._lock:
            return self._db.execute(statement, values).fetchall()

    def history(self, cell: str) -> tuple[dict[str, list[Record]], bool]:
        """Each row's records, oldest first, and whether every non-pass among them has been confirmed."""
        rows = self._execute("SELECT row, body, settled FROM records WHERE cell=? ORDER BY rowid", cell)
        records: dict[str, list[Record]] = {}
        for row, body, _ in rows:
            records.setdefault(row, []).append(_decode(body))
        return records, all(settled for _, _, settled in rows)

    def save(self, cell: str, row: str, record: Record) -> None:
        self._execute(
            "REPLACE INTO records VALUES (?,?,?,?,0)", cell, row, _encode(record.key), _encode(record)
        )

    def settle(self, cell: str) -> None:
        self._execute("UPDATE records SET settled=1 WHERE cell=? AND NOT settled", cell)

    def oracle(self, binding: str) -> Oracle | None:
        found = self._execute("SELECT binding, body, 0 FROM oracles WHERE binding=?", binding)
        return msgspec.msgpack.decode(found[0][1], type=Oracle) if found else None

    def save_oracle(self, binding: str, oracle: Oracle) -> None:
        self._execute("REPLACE INTO oracles VALUES (?,?)", binding, _encode(oracle))

    def close(self) -> None:
        with self._lock:
            self._db.close()
