"""CPython has these in C, so they take no `self` as attributes of a class. `bisect` imports them at its end."""

import bisect as _bisect

bisect_left = staticmethod(_bisect.bisect_left)
bisect_right = staticmethod(_bisect.bisect_right)
insort_left = staticmethod(_bisect.insort_left)
insort_right = staticmethod(_bisect.insort_right)
