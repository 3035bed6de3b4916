from logging import getLogger

get_logger = getLogger


def set_verbosity(verbosity: int = 0) -> None:
    pass


disable_progress_bar = enable_progress_bar = set_verbosity
set_verbosity_debug = set_verbosity_error = set_verbosity_info = set_verbosity_warning = set_verbosity
