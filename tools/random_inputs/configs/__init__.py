"""Small random configs, in one module for each built-in pipeline."""
