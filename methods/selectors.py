"""."""

from paritybench import Method

METHODS: list[Method] = []
