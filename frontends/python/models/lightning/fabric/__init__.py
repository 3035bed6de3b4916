from .utilities.seed import seed_everything as seed_everything
