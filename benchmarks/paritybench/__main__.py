"""`python -m paritybench`."""

from .cli import main

main()
