from .core.apply_func import apply_to_collection as apply_to_collection
