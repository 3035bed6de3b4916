"""timm runs from its source as it is."""

from . import nothing

IS_LARGE = True

amend = nothing
