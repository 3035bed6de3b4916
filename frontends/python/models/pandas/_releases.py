"""Which pandas the job has."""

from _installed import Release

RELEASE = Release("pandas", "pandas", "3.1.0")
# Since then no part of a table is a view of it, and text has a type of its own.
IS_THIRD: bool = RELEASE.series >= (3,)
refuse_since = RELEASE.refuse_since
