"""All but the grid of `pyplot.subplots` has rows."""
