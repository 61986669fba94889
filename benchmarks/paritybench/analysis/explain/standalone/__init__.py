"""The files that `explain` copies into a reproduction. They import nothing from paritybench."""
