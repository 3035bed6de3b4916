"""CPython has these in C, so they take no `self` as attributes of a class. `heapq` imports them at its end."""

import heapq as _heapq

heapify = staticmethod(_heapq.heapify)
heappop = staticmethod(_heapq.heappop)
heappush = staticmethod(_heapq.heappush)
heappushpop = staticmethod(_heapq.heappushpop)
heapreplace = staticmethod(_heapq.heapreplace)
