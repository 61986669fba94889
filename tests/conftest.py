import shutil
import subprocess

import pytest
from hypothesis import settings
from support import COMMAND, ROOT, paritybench

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


class Toy:
    """A private copy of tests/toy, a suite whose binding misbehaves on request."""

    def __init__(self, folder):
        self.folder = folder
        shutil.copytree(ROOT / "tests" / "toy", folder / "toy")
        self.registry = folder / "toy" / "registry.py"
        self.reference = folder / "toy" / "references" / "oracle.py"
        self.binding = folder / "toy" / "adapters" / "binding.py"

    def __call__(self, command, *arguments, **variables):
        return paritybench(
            self.folder, *command.split(), *arguments, "--registry", self.registry, **variables
        )

    def start(self, command):
        arguments = [*COMMAND, *command.split(), "--registry", self.registry]
        return subprocess.Popen(
            arguments, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        )


@pytest.fixture
def toy(tmp_path):
    return Toy(tmp_path)
