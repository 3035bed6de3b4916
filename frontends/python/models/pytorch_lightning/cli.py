from typing import Any

from lightning.pytorch import cli

from .trainer import Trainer


class LightningCLI(cli.LightningCLI):
    _nn_trainer_class = Trainer


def __getattr__(name: str) -> Any:
    return getattr(cli, name)
