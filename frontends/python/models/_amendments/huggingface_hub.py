"""It puts off its own imports, and runs from its source as it is."""

from . import nothing

IS_LAZY = True

amend = nothing
