"""Libraries import these, and call them only under a compiler."""
