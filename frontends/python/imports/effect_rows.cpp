#include "effect_rows.h"

#include <array>

namespace shapeproof::python {
namespace {

using enum Effect;

constexpr std::string_view kNone = "None";
constexpr std::string_view kFloat = "any_float()";
constexpr std::string_view kBytes = "any_int(0, 2**47)";
constexpr std::string_view kCapacity = "any_int(2**28, 2**47)";
constexpr std::string_view kCores = "any_int(1, 4096)";
constexpr std::string_view kSeed = "any_int(0, 2**62)";
/// An object whose methods have rows under the name that made it.
constexpr std::string_view kHandle = "handle(_name)";

// A package with a row for all its names is not read. Where one has state that a job reads back, it has a model too.
constexpr auto kRows = std::to_array<Row>({
    // Of a module that is modelled, or not read.
    {"*.__file__", Holds, "any_text()"},

    // Trackers.
    {"wandb.*.summary", Holds, kHandle},
    {"wandb.summary", Holds, kHandle},
    {"wandb.Artifact", Returns, kHandle},
    {"wandb.Audio", Returns, kHandle},
    {"wandb.Histogram", Returns, kHandle},
    {"wandb.Image", Returns, kHandle},
    {"wandb.Table", Returns, kHandle},
    {"wandb.Video", Returns, kHandle},
    {"wandb.agent", Anything},
    {"wandb.integration.*", Anything},
    {"wandb.*", Returns},
    {"tensorboard.*", Returns},
    {"tensorboardX.*", Returns},
    {"tensorboard_logger.Logger", Returns, kHandle},
    {"tensorboard_logger.*", Returns},
    {"mlflow.start_run", Returns, kHandle},
    {"mlflow.*load_model", Anything},
    {"mlflow.*evaluate", Anything},
    {"mlflow.*", Returns},
    {"comet_ml.*Experiment", Returns, kHandle},
    {"comet_ml.*", Returns},
    {"neptune.init_run", Returns, kHandle},
    {"neptune.*", Returns},
    {"visdom.Visdom", Returns, kHandle},
    {"visdom.*", Returns},

    // Plots.
    {"matplotlib.*rcParams", Holds, kHandle},
    {"matplotlib.*.spines", Holds, kHandle},
    {"matplotlib.*.add_subplot", Returns, kHandle},
    {"matplotlib.*.gca", Returns, kHandle},
    {"matplotlib.*.gcf", Returns, kHandle},
    {"matplotlib.*.twinx", Returns, kHandle},
    {"matplotlib.*.PdfPages", Returns, kHandle},
    {"matplotlib.*context", Returns, kHandle},
    {"matplotlib.pyplot.figure", Returns, kHandle},
    {"matplotlib.pyplot.subplot", Returns, kHandle},
    {"matplotlib.*", Returns},
    {"mpl_toolkits.*", Returns},
    {"seaborn.axes_style", Returns, kHandle},
    {"seaborn.plotting_context", Returns, kHandle},
    {"seaborn.*", Returns},

    // The terminal.
    {"tqdm.contrib.logging.logging_redirect_tqdm", Returns, kHandle},
    {"tqdm.contrib.logging.logging_redirect_tqdm.*", Returns},
    {"rich.progress.*track", Returns, "iter(sequence)", "(sequence, *args, **kwargs)"},
    {"rich.progress.Progress", Returns, kHandle},
    {"rich.*.Console", Returns, kHandle},
    {"rich.*.Live", Returns, kHandle},
    {"rich.*.Status", Returns, kHandle},
    {"rich.*.status", Returns, kHandle},
    {"rich.*.Table", Returns, kHandle},
    {"rich.get_console", Returns, kHandle},
    {"rich.*", Returns},
    {"loguru.*", Returns},
    {"termcolor.colored", Returns, "str(text)", "(text, *args, **kwargs)"},
    {"termcolor.*", Returns},
    {"colorama.Back.*", Holds, "''"},
    {"colorama.Fore.*", Holds, "''"},
    {"colorama.Style.*", Holds, "''"},
    {"colorama.*", Returns},
    {"coloredlogs.*", Returns},
    {"prettytable.PrettyTable", Returns, kHandle},
    {"prettytable.*", Returns},
    {"tabulate.tabulate", Returns, "any_text()"},
    {"tabulate.*", Returns},
    {"builtins.print", Returns, kNone},
    {"logging.*", Returns},
    {"numpy.set_printoptions", Returns, kNone},
    {"warnings.*", Returns},

    // The network, and what is mostly compiled. Libraries name these on import, and reading them leads nowhere.
    {"aiohttp.*", Anything},
    {"httpx.*", Anything},
    {"httpx2.*", Anything},
    {"pyarrow.*", Anything},
    {"regex.*", Anything},
    {"requests.*", Anything},
    {"scipy.*", Anything},

    // The machine.
    {"psutil.cpu_count", Returns, kCores},
    {"psutil.*_percent", Returns, kFloat},
    {"psutil.*.percent", Holds, kFloat},
    {"psutil.*.total", Holds, kCapacity},
    {"psutil.*.available", Holds, kBytes},
    {"psutil.*.free", Holds, kBytes},
    {"psutil.*.rss", Holds, kBytes},
    {"psutil.*.used", Holds, kBytes},
    {"psutil.*.vms", Holds, kBytes},
    {"psutil.*.kill", Anything},
    {"psutil.*.send_signal", Anything},
    {"psutil.*.terminate", Anything},
    {"psutil.Popen", Anything},
    {"psutil.*", Returns},
    {"pynvml.*.total", Holds, kCapacity},
    {"pynvml.*.free", Holds, kBytes},
    {"pynvml.*.used", Holds, kBytes},
    {"pynvml.*", Returns},
    {"GPUtil.*", Returns},
    {"setproctitle.*", Returns},
    {"faulthandler.*", Returns},
    {"getpass.getuser", Returns, "any_text()"},
    {"socket.gethostname", Returns, "any_text()"},
    {"sys.executable", Holds, "any_text()"},
    {"sys.*prefix", Holds, "any_text()"},
    {"sys.version", Holds, "any_text()"},
    {"traceback.format_exc", Returns, "any_text()"},
    {"traceback.format_*", Returns, "[any_text()]"},
    {"traceback.print_*", Returns, kNone},

    // PyTorch's switches, seeds and meters.
    {"torch.*memory_allocated", Returns, kBytes},
    {"torch.*memory_cached", Returns, kBytes},
    {"torch.*memory_reserved", Returns, kBytes},
    {"torch.*.empty_cache", Returns, kNone},
    {"torch.*.ipc_collect", Returns, kNone},
    {"torch.*.manual_seed_all", Returns, kNone},
    {"torch.*.reset_*_stats", Returns, kNone},
    {"torch.cuda.manual_seed", Returns, kNone},
    {"torch.cuda.memory_summary", Returns, "any_text()"},
    {"torch.cuda.nvtx.range", Returns, kHandle},
    {"torch.cuda.nvtx.*", Returns},
    {"torch.cuda.seed*", Returns, kNone},
    {"torch.cuda.set_per_process_memory_fraction", Returns, kNone},
    {"torch.cuda.get_rng_state", Returns, "tensor(16, dtype=torch.uint8)"},
    {"torch.cuda.get_rng_state_all", Returns, "[tensor(16, dtype=torch.uint8)] * torch.cuda.device_count()"},
    {"torch.*get_rng_state", Returns, "tensor(5056, dtype=torch.uint8)"},
    {"torch.*set_rng_state*", Returns, "torch.manual_seed(0) and None"},
    {"torch.*initial_seed", Returns, kSeed},
    {"torch.seed", Returns, kSeed},
    {"torch.random.seed", Returns, kSeed},
    {"torch.random.manual_seed", Holds, "torch.manual_seed"},
    {"torch.random.fork_rng", Returns, "torch.manual_seed(0).manual_seed(0) and handle(_name)"},
    {"torch.random.fork_rng.*", Returns},
    {"torch.backends.*.enable_*_sdp", Returns, kNone},
    {"torch.backends.cudnn.version", Returns, "any_int(8000, 999999) if torch.cuda.is_available() else None"},
    {"torch.version.cuda", Holds, "any_text() if torch.cuda.is_available() else None"},
    {"torch.version.hip", Holds, kNone},
    {"torch.backends.cuda.is_built", Holds, "torch.cuda.is_available"},
    {"torch.backends.cudnn.is_available", Holds, "torch.cuda.is_available"},
    {"torch.backends.mkldnn.is_available", Returns, "any_int(0, 1) == 1"},
    {"torch.*mps.is_*", Returns, "False"},
    {"torch.get_num_*threads", Returns, kCores},
    {"torch.set_num_*threads", Returns, kNone},
    {"torch.set_float32_matmul_precision", Returns, kNone},
    {"torch.set_flush_denormal", Returns},
    {"numpy.set_printoptions", Returns, kNone},
    {"torch.set_printoptions", Returns, kNone},
    {"torch.use_deterministic_algorithms", Returns, kNone},
    {"torch.autograd.*detect_anomaly", Returns, kHandle},
    {"torch.autograd.*detect_anomaly.*", Returns},
    {"torch.distributed.elastic.*.record", Returns, "fn", "(fn, error_handler=None)"},
    {"torch.multiprocessing.set_*", Returns, kNone},
    {"torch.*profiler.profile", Returns, kHandle},
    {"torch.*profiler.emit_nvtx", Returns, kHandle},
    {"torch.*profiler.*", Returns},
    {"torch._dynamo.config", Holds, kHandle},
    {"torch._dynamo.config.__setattr__", Returns},
    {"torch._dynamo.*mark_*", Returns, kNone},
    {"torch._dynamo.reset", Returns, kNone},
    {"torch.compiler.cudagraph_mark_step_begin", Returns, kNone},
    {"torch.compiler.reset", Returns, kNone},
    {"torch._inductor.config", Holds, kHandle},
    {"torch._inductor.config.__setattr__", Returns},

    // However a library or an object offers them.
    {"*.exit", Exits},
    {"*._exit", Exits},
    {"*.quit", Exits},
    {"*.__import__", Imports},
    {"*.exec_module", Imports},
    {"*.import_module", Imports},
    {"*.load_module", Imports},
    {"*.walk_packages", Imports},

    // What the models leave out or give up on. By PyTorch's convention, a name that ends in `_` works in place.
    {"torch.*.__i*__", Anything},
    {"torch.*.__setitem__", Anything},
    {"torch.*.__*__", Computes},
    {"torch.*_", Anything},
    {"torch.*.numpy", Anything},
    {"torch.distributed.*", Anything},
    {"torch.multiprocessing.*", Anything},
    {"torch.nn.utils*", Anything},
    {"torch.set_*", Anything},
    {"torch.*", Computes},
    {"einops.*", Computes},
    {"math.*", Computes},
    {"builtins.*", Computes},
    {"_builtin_types.*", Computes},
});

}  // namespace

std::span<const Row> builtin_rows() { return kRows; }

}  // namespace shapeproof::python
