"""The settings that an Accelerator takes."""

from typing import Any


class KwargsHandler:
    def to_kwargs(self) -> dict[str, Any]:
        return {**vars(self)}


class DistributedDataParallelKwargs(KwargsHandler):
    def __init__(
        self,
        dim: int = 0,
        broadcast_buffers: bool = True,
        bucket_cap_mb: int = 25,
        find_unused_parameters: bool = False,
        check_reduction: bool = False,
        gradient_as_bucket_view: bool = False,
        static_graph: bool = False,
    ) -> None:
        self.broadcast_buffers, self.find_unused_parameters = broadcast_buffers, find_unused_parameters


class InitProcessGroupKwargs(KwargsHandler):
    def __init__(self, backend: str | None = "nccl", init_method: str | None = None, timeout: Any = None) -> None:
        self.backend, self.init_method, self.timeout = backend, init_method, timeout


class GradScalerKwargs(KwargsHandler):
    def __init__(
        self,
        init_scale: float = 65536.0,
        growth_factor: float = 2.0,
        backoff_factor: float = 0.5,
        growth_interval: int = 2000,
        enabled: bool = True,
    ) -> None:
        self.enabled = enabled


class TorchDynamoPlugin:
    def __init__(self, **options: Any) -> None:
        pass


class GradientAccumulationPlugin:
    def __init__(
        self,
        num_steps: int = 1,
        adjust_scheduler: bool = True,
        sync_with_dataloader: bool = True,
        sync_each_batch: bool = False,
    ) -> None:
        self.num_steps, self.adjust_scheduler = num_steps, adjust_scheduler
        self.sync_with_dataloader = sync_with_dataloader


class DataLoaderConfiguration:
    def __init__(
        self,
        split_batches: bool = False,
        dispatch_batches: bool | None = None,
        even_batches: bool = True,
        use_seedable_sampler: bool = False,
        data_seed: int | None = None,
        non_blocking: bool = False,
    ) -> None:
        self.split_batches, self.dispatch_batches, self.even_batches = split_batches, dispatch_batches, even_batches


class ProjectConfiguration:
    def __init__(
        self,
        project_dir: Any = None,
        logging_dir: Any = None,
        automatic_checkpoint_naming: bool = False,
        total_limit: int | None = None,
        iteration: int = 0,
        save_on_each_node: bool = False,
    ) -> None:
        self.logging_dir, self.automatic_checkpoint_naming = logging_dir, automatic_checkpoint_naming
        self.total_limit, self.iteration, self.save_on_each_node = total_limit, iteration, save_on_each_node
        self.set_directories(project_dir)

    def set_directories(self, project_dir: Any = None) -> None:
        self.project_dir = project_dir
        if self.logging_dir is None:
            self.logging_dir = project_dir
