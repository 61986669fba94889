"""The variable selectors."""

from paritybench import Method

from .selectors_filters import FILTERS
from .selectors_random import RANDOM
from .selectors_wrappers import WRAPPERS

METHODS: list[Method] = [*FILTERS, *WRAPPERS, *RANDOM]
