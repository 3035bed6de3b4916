"""Changes to installed libraries. After each of a library's modules has run, its `amend` here is called with it."""
