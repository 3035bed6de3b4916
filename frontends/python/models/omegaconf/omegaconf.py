from . import II, MISSING, SI, DictConfig, ListConfig, OmegaConf, flag_override, open_dict, read_write

__all__ = ["II", "MISSING", "SI", "DictConfig", "ListConfig", "OmegaConf", "flag_override", "open_dict", "read_write"]
