"""."""

from paritybench import Backend

CPP: list[Backend] = []
OTHERS: list[Backend] = []
