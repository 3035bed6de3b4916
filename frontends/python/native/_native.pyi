"""The primitives on which models/ is built. The C++ files beside this one implement them.

Unless it says otherwise, a primitive that gets an unknown value records a gap and returns an unknown value.
"""

import builtins
from typing import Any, NoReturn

# Python's builtins of these names.
ascii: Any
callable: Any
chr: Any
delattr: Any
eval: Any
exec: Any
format: Any
getattr: Any
hasattr: Any
hash: Any
isinstance: Any  # With a third argument, these two pass over a metaclass.
issubclass: Any
iter: Any
len: Any
locals: Any
next: Any
ord: Any
repr: Any
setattr: Any
str: Any
super: Any

# Objects.
def allocate(cls: Any) -> Any: ...
def bind(function: Any, owner: Any) -> Any: ...
def builtin_types() -> Any: ...
def defines(cls: Any, name: builtins.str) -> bool: ...
def extend(builtin: Any, methods: Any) -> None:
    """Copies the attributes of one class onto another."""

def has_own(owner: Any, name: builtins.str) -> bool: ...
def own_attribute(owner: Any, name: builtins.str, default: Any) -> Any: ...
def new_class(metaclass: Any, name: builtins.str, bases: Any, members: Any, /, **options: Any) -> Any: ...
def plain(value: Any) -> Any:
    """The int, float, str or bytes that an instance of a subclass holds. Any other value is itself."""

def instantiate(cls: Any, /, *args: Any, **kwargs: Any) -> Any:
    """Calls a class, passing over its metaclass."""

def is_float(value: Any) -> bool:
    """True for an unknown float too."""

def identity(value: Any) -> int: ...
def is_a(value: Any, cls: Any) -> bool:
    """Like isinstance, but False for an unknown value."""

def get_plainly(owner: Any, name: builtins.str) -> Any: ...
def delete_plainly(owner: Any, name: builtins.str) -> None:
    """These are object's `__getattribute__` and `__delattr__`."""

def copy_attributes(blank: Any, original: Any) -> Any: ...
def delete_own(owner: Any, name: builtins.str) -> None: ...
def own_attributes(owner: Any) -> Any: ...
def set_class(owner: Any, cls: Any) -> None: ...
def set_own(owner: Any, name: builtins.str, value: Any) -> None:
    """Sets an attribute without `__setattr__`."""

def remember(owner: Any, name: builtins.str, value: Any) -> None:
    """Sets an attribute on all paths at once, for a cache that none can tell from its lack."""

def store(owner: Any, name: builtins.str, value: Any) -> None:
    """Puts it among an instance's own attributes, whatever its name means."""

# Functions and modules.
def is_function(value: Any) -> bool: ...
def is_generator_function(value: Any) -> bool: ...
def is_method(value: Any) -> bool: ...
def parameters(function: Any) -> Any:
    """For each: its name, its kind and, if it has one, its default. A model has them only if they are the real ones."""

def has_variable(function: Any, name: builtins.str) -> bool: ...
def may_handle(function: Any) -> bool:
    """False if it has no `except` or `with` of its own."""

def call_for_user(callee: Any, /, *args: Any, **kwargs: Any) -> Any:
    """Makes a call as the user's code would, so that a mistake in it is an error."""

def is_catching() -> bool:
    """Whether a handler of the user's may get an exception."""

def raise_in_place_of(exception: Any, original: Any) -> NoReturn: ...
def callers_module() -> Any: ...
def running_constructors() -> list[Any]:
    """For each call that is under way, innermost first, None unless it is of an `__init__` that uses `super`.

    Then, for each parameter: its name, its kind and its present value.
    """

def import_member(module: Any, name: builtins.str) -> Any:
    """As `from module import name` does."""

def import_module(name: builtins.str) -> Any: ...
def is_imported(name: builtins.str) -> bool: ...
def set_module(name: builtins.str, module: Any) -> None: ...

# The standard library.
def original(name: builtins.str) -> Any:
    """CPython's module of a model's name, for the model to amend."""

def has_command() -> bool: ...
def has_config() -> bool:
    """Whether the script is the pipeline of one."""

def argv() -> list[builtins.str]:
    """The script, and the words after it if a command was given. Each has the tag of its word."""

def environment() -> dict[builtins.str, builtins.str]:
    """The variables that the command sets."""

def launcher() -> tuple[builtins.str, dict[builtins.str, builtins.str]] | None:
    """Its name and its options, as launch.h has them."""

def earlier_commands() -> list[list[builtins.str]]:
    """What the job's shell script has run before it."""

def initial_path() -> list[builtins.str]: ...
def handled_exception() -> Any: ...
def find_module(name: builtins.str) -> Any:
    """Its file, which is None if it is embedded and empty if it has none. False if it is surely missing."""

def blank_module(name: builtins.str) -> Any: ...
def run_file(module: Any, path: builtins.str) -> bool:
    """False if it is no Python file that the check may read."""

def installed_version(distribution: builtins.str) -> builtins.str | None: ...
def is_lacking_for_library(package: builtins.str) -> bool:
    """Whether it is an installed library that asks, and the job's environment surely has no such package."""

def parts_of(package: builtins.str) -> list[builtins.str]:
    """The modules and packages directly in an installed one."""

def text_of_module(module: Any) -> builtins.str | None: ...
def mentions(module: builtins.str, word: builtins.str) -> bool:
    """Whether the text of an installed module has it. The module does not run."""

def parse_json(text: builtins.str) -> tuple[Any] | None:
    """None for anything but a plain, valid document."""

def read_json(place: builtins.str) -> Any:
    """Of a file that may be too long for a str."""

def survey_json(place: builtins.str) -> Any:
    """Of all the documents in a file. models/datasets/_surveys.py names the parts."""

def quote_json(text: builtins.str, is_ascii: bool) -> builtins.str | None: ...
def compile_regex(pattern: builtins.str, flags: int) -> Any:
    """Its flags, its number of groups and their names; or else Python's objection and its position."""

def match_regex(
    pattern: builtins.str, flags: int, text: builtins.str, start: int, anchors: int, limit: int
) -> list[Any]:
    """For each match: its groups' texts, their starts and ends, the last group, and the text since the last match.

    The first anchor holds it at the start, and the second at the end. A limit of 0 is none.
    """

# Code in text.
def check_syntax(source: Any, is_expression: bool) -> None: ...
def literal_eval(text: Any) -> Any: ...
def eval_annotation(text: Any, globals: Any, locals: Any) -> Any:
    """Like eval, but an unknown part is no gap."""

def as_written(annotation: Any) -> Any:
    """The text of a library's annotation, which was not evaluated. None for any other value."""

def module_of(definition: Any) -> Any:
    """Of a class or a function. None if no statement made it."""

# What is not followed.
def guess(doubt: builtins.str) -> None:
    """An exception that is raised before the next operator runs is unknown for this reason."""

def harmless(reason: builtins.str) -> Any:
    """An unknown value that a module of the project may use on import, at the price of an assumption."""

def give_up(reason: builtins.str) -> NoReturn:
    """The reason may also be an unknown value."""

def has_steps_to_spare() -> bool:
    """False once the run has cost so much that a model should give up what keeps a loop from coming to rest."""

def note_seed(source: builtins.str) -> None:
    """Says that a library's random numbers are seeded or set back, so that two draws may be the same."""

def note_event(event: builtins.str) -> None: ...
def may_have_happened(event: builtins.str) -> bool:
    """Whether it was noted in this run, or code that was not followed may have caused it."""

def is_known(value: Any) -> bool: ...
def unfollowed_attribute(owner: Any) -> Any:
    """One of its own attributes that came of a gap, or None."""

def unmodelled(what: builtins.str) -> Any:
    """An unknown value, which is no gap until it is used. Call it to make it one."""

# The machine, and effects.
def gpu_count(needed: int) -> int:
    """The dim `gpus`. Unless it is declared, it is typically the most that the program has needed."""

def initialised(tensor: Any) -> Any:
    """For a new, empty tensor that a layer fills with values which are not followed. It does not stand for data."""

def lose(value: Any, reason: builtins.str) -> None:
    """Forgets the state of all that it can reach. That is no gap until something depends on it."""

# Containers. These pass over the methods of a subclass, and their errors are the user's.
def append(sequence: Any, value: Any) -> None: ...
def contains(container: Any, value: Any) -> bool: ...
def delete_item(container: Any, index: Any) -> None: ...
def fill(sequence: Any, values: Any) -> Any: ...
def item(container: Any, index: Any) -> Any: ...
def extend_list(sequence: Any, values: Any) -> bool:
    """False, and nothing is done, if either has a symbolic length."""

def sort(values: Any, ranks: Any, is_descending: bool) -> Any: ...
def update(mapping: Any, other: Any) -> None: ...
def add_members(members: Any, more: Any) -> Any: ...
def last_key(mapping: Any) -> Any: ...
def own_hash(value: Any) -> int: ...
def own_iter(container: Any) -> Any: ...
def own_len(container: Any) -> int: ...
def set_item(container: Any, index: Any, value: Any) -> None: ...
def runs(sequence: Any) -> Any:
    """Pairs of an item and how often it occurs in a row, which may be symbolic or 0."""

def any_item(items: Any) -> list[Any]:
    """A list of one item, each repeat of which may be any item of a list that has some."""

def iter_outline(items: Any) -> Any:
    """An unknown item stands for any number of them. Only a `for` statement gets past it."""

def entries(mapping: Any) -> Any:
    """Its pairs, as `**` gets them."""

def count(start: int, step: int, total: int) -> Any: ...
def mapped(function: Any, iterable: Any) -> Any: ...
def zipped(*iterables: Any) -> Any: ...
def throw(generator: Any, exception: Any) -> bool: ...

# Text. These take a str or a bytes, keep its tags, and split a case for a symbolic int only if its digits matter.
def new_str(cls: Any, text: Any) -> Any:
    """An instance of a subclass of str or bytes."""

def find(text: Any, part: Any, start: Any, end: Any, is_backward: bool) -> int: ...
def has_prefix(text: Any, prefix: Any) -> bool: ...
def has_suffix(text: Any, suffix: Any) -> bool: ...
def split(text: Any, separator: Any, most: int, is_backward: bool) -> Any: ...
def split_lines(text: Any, keeps_ends: bool) -> Any: ...
def strip(text: Any, letters: Any, left: bool, right: bool) -> Any: ...
def join(separator: Any, parts: Any) -> Any: ...
def lower(text: Any) -> Any: ...
def upper(text: Any) -> Any: ...
def casefold(text: Any) -> Any: ...
def titlecase(letter: Any) -> Any: ...
def consists_of(text: Any, categories: builtins.str) -> bool:
    """Whether it is not empty, and has only characters of these categories of Unicode's, as in "L* Nd"."""

def is_text(value: Any, text: builtins.str) -> bool:
    """Whether it is surely that text. Splits no case, and blames no setting."""

def unknown_text(cause: Any, /, *sources: Any) -> Any:
    """A str that is no gap until its text matters. The cause is an unknown value, or says what is not modelled."""

def described_text(description: builtins.str, reason: builtins.str) -> Any:
    """An unknown text whose methods and operators _file_names.py works out from the description."""

def description_of(value: Any) -> Any:
    """None for any other value."""

def is_unknown_text(value: Any) -> bool: ...
def bytes_with_codes(codes: Any) -> Any: ...
def transcode(text: Any, limit: int, replacement: Any) -> Any:
    """Encodes a str or decodes a bytes. The codec has the characters below `limit`: ASCII, Latin-1 or UTF-8.

    `replacement(piece, position)` gives what stands for a piece that does not fit.
    """

def parse_int(text: Any, base: int) -> Any:
    """None if it is malformed."""

def resume(generator: Any, sent: Any, thrown: Any) -> Any:
    """As `send`, or as `throw` if it is given an exception."""

# Files. A place is an absolute path. What cannot be read, or only outside the project, is an unknown value.
def start_folder() -> builtins.str: ...
def script_folder() -> builtins.str: ...
def resolve_path(path: builtins.str, follows_last_link: bool) -> Any:
    """None if it holds a symbolic integer."""

def shown_path(place: builtins.str) -> builtins.str: ...
def disk_entry(place: builtins.str) -> builtins.str:
    """One of `file`, `folder`, `missing` and, outside the project, `unseen`."""

def hub_snapshot(model: builtins.str, revision: builtins.str) -> builtins.str | None:
    """Its folder in this machine's Hugging Face cache, which may be read from then on."""

def is_ignored(place: builtins.str) -> bool: ...
def list_folder(place: builtins.str) -> Any:
    """None outside the project."""

def file_size(place: builtins.str) -> Any: ...
def array_header(place: builtins.str, member: builtins.str) -> Any: ...
def count_lines(place: builtins.str) -> Any: ...
def read_file(place: builtins.str, start: int, count: int) -> Any:
    """After a private one, the run's texts are withheld. See secrets.h."""

def gap_count() -> int: ...
def count_own(owner: Any) -> int:
    """Its attributes."""

def is_a_on_this_path(value: Any, cls: Any) -> bool:
    """Like is_a, but it looks into a value that is one of a few."""

def unknown_value(reason: builtins.str) -> Any: ...
def parse_yaml(text: Any, is_omegaconfs: bool) -> tuple[Any, Any]:
    """The value, or else why it is no YAML. The loader is OmegaConf's or PyYAML's."""

def is_interpolation(value: Any) -> bool:
    """Whether it is surely text with `${` in it. Blames no setting."""

def parse_interpolation(text: builtins.str, is_argument: bool) -> Any:
    """A tuple of a form of `config::Expression` and its parts, or its literal. None if OmegaConf refuses it."""

def package_header(text: builtins.str) -> builtins.str | None: ...
def with_origin[T](items: list[T], original: Any) -> list[T]:
    """Marks a new list as coming from where another does, so that its length is blamed on that."""

def may_lack_registration() -> bool:
    """Whether code that was not followed, or a library's module that was not read, may have added to a registry."""

def parse_json_config(text: builtins.str) -> Any:
    """The dict of a valid text that is a config of the project's, with the tags of its keys. Otherwise None."""

def parse_pickle(data: bytes) -> tuple[Any, int]:
    """The value, and how many bytes it takes."""

def scan_csv(source: Any, layout: Any, missing: list[builtins.str], text_columns: list[int]) -> Any:
    """Of a place or of bytes. models/_csv_files.py names the parts of the layout and of the result."""

def read_checkpoint(place: builtins.str, make_tensor: Any) -> tuple[Any, builtins.str]:
    """What torch.save wrote, and a name in it that is none of plain data's or of a tensor's, if there is one.

    `make_tensor` gets a tuple of a key, a type, a shape and a device.
    """

def read_safetensors(place: builtins.str) -> Any:
    """A list of such tuples."""

def is_stored_elsewhere(place: builtins.str) -> bool:
    """Whether the file is only a pointer of Git LFS."""

def may_load_any_pickle() -> bool: ...
def is_modelled(class_or_function: Any) -> bool: ...

# What the user's code expects of the call that is under way.
def library_calls() -> list[builtins.str]:
    """The functions of the models and the standard library that are running for it, as `module.function`."""

def is_required() -> bool:
    """Whether it is asserted, or tested by an `if` that otherwise raises or exits."""

def has_handler_for(classes: Any) -> bool:
    """Whether a `try` around it, in the same function, names one of them and goes on."""

def is_kept() -> bool:
    """Whether its result may outlive the statement."""

def unpacked_count() -> int | None:
    """Into how many targets what comes of it is unpacked."""

# Numbers.
def new_number(cls: Any, number: Any) -> Any:
    """An instance of a subclass of int or float."""

def power_modulo(base: int, exponent: int, modulus: int) -> Any:
    """None if the exponent is negative and the base has no inverse."""

def libm(name: builtins.str, /, *operands: Any) -> Any:
    """An unknown float unless the operands are constants."""

def magnitude_of_unknown(x: Any) -> Any: ...
def extreme_of_unknown(a: Any, b: Any, is_max: bool) -> Any:
    """These are `abs`, and `max` or `min`, where a float is not followed exactly."""

def frexp(x: Any) -> tuple[Any, int]: ...
def any_float() -> Any: ...
def any_int(lo: int, hi: int) -> int: ...
def random_float() -> Any:
    """A draw from [0, 1). A failure for some draws is an error; one for some of the `any_` values is unknown."""

def random_int(lo: int, hi: int) -> int: ...
def any_numpy_float() -> Any:
    """An unknown `numpy.float64`."""

def as_numpy(x: Any) -> Any:
    """Marks a number as one of NumPy's scalars. Arithmetic hands the mark on."""

def is_numpy(x: Any) -> bool: ...
def ceil(x: Any) -> int: ...
def floor(x: Any) -> int: ...
def round(x: Any) -> int: ...
def trunc(x: Any) -> int: ...
def index(x: Any) -> int: ...
def real_function(name: builtins.str, x: Any) -> Any: ...
def float(x: Any) -> Any:
    """None for text that it cannot read."""

def max(a: Any, b: Any) -> Any:
    """Splits no case. None unless both are ints."""

def min(a: Any, b: Any) -> Any: ...
def truth(value: Any) -> bool:
    """Splits no case."""

def holds(condition: Any) -> bool:
    """True only if proved."""

def fix(size: int) -> int:
    """A constant, by splitting a case for each value."""

def is_constant(number: Any) -> bool:
    """False for an unknown value too."""

# Batches.
def call_for_many(function: Any) -> list[Any]:
    """A list of its result, which stands for those of many calls. Empty, with the call undone, if one cannot."""

def call_apart(function: Any, first: Any) -> Any:
    """Calls it as the process would that began by making `first`. What it changes of older objects becomes unknown."""

def forms_vary(values: Any) -> bool:
    """Whether chance, data or a loop's index decides a length or a shape among all that they hold."""

def values_vary(values: Any) -> bool:
    """Whether those decide anything that is followed in them."""

def has_runs(value: Any) -> bool:
    """Whether it is a list or a tuple whose repeats are counted."""

def place_of_call() -> tuple[builtins.str, int, int]:
    """The file, line and column of the user's call that is under way. The file is empty if it is a library's."""

def batch_sizes(loader: tuple[builtins.str, int, int], samples: int, full: int, last: int) -> tuple[int, int]:
    """The last two, with tags by which a failure is traced to the batches of the loader that was made at that place."""

def counted_in(count: int, source: Any) -> int:
    """The count, with a tag by which a message names the folder or the dataset that it is of."""

# Tensors.
def operator(space: builtins.str, name: builtins.str, is_special: bool = False, /) -> Any:
    """A function of `torch`, `Tensor`, `nn`, `linalg`, `fft`, `special` or `aten`. None unless it has a row.

    A special method answers NotImplemented to what it does not take.
    """

def bounds(tensor: Any) -> Any:
    """The least and the greatest element that it may hold, and whether it does or chance can make it.

    None for the user's data, which is taken to be valid.
    """

def origin(tensor: Any) -> tuple[builtins.str, Any, Any]:
    """The operator that made it, that call's arguments as tensors by name, and any tensors whose elements it has."""

def element_type(tensor: Any) -> int: ...
def holds_data(tensor: Any) -> bool:
    """Whether its elements depend on inputs, weights or chance."""

def may_make_nan(tensor: Any) -> bool:
    """Whether constants and draws alone may have taken a function on the way to it out of its domain."""

def may_be_strided(tensor: Any) -> bool: ...
def memory_of(tensor: Any) -> int:
    """The same number for tensors that share it."""

def only_element(tensor: Any) -> Any: ...
def placement(tensor: Any) -> tuple[tuple[int, ...], int | None, bool] | None:
    """Its strides, its offset in its storage, and whether it is contiguous. None for what is not known."""

def rank(tensor: Any) -> int: ...
def rebind(tensor: Any, other: Any, is_written: bool = False) -> Any:
    """Gives a tensor another's value. If that is written in place, its views change too."""

def register_tensor[T](cls: T) -> T:
    """Makes it the class of all results, and gives it each operator's method that it does not define."""

def shape(tensor: Any, cls: Any) -> Any: ...
def shares_memory(tensor: Any, other: Any) -> bool: ...

# Devices, as the numbers of models/torch/_devices.py.
def device_of(tensor: Any) -> int: ...
def put_on(tensor: Any, device: int) -> Any:
    """For a tensor that is new."""

def seen_on(tensor: Any, device: int) -> Any:
    """A copy that costs no operator, for a module's parameters and buffers."""

# Autograd. What cannot be told is an unknown value.
def register_modes[T](modes: T) -> T: ...
def requires_grad(tensor: Any) -> Any: ...
def check_may_require_gradient(tensor: Any) -> None: ...
def note_freezing(tensor: Any) -> None: ...
def is_leaf(tensor: Any) -> Any: ...
def backward(outputs: Any, inputs: Any, retains_graph: bool, accumulates: bool) -> tuple[list[Any], list[Any]]:
    """Gives each custom function's backward, with whether it surely runs; and whether each of the inputs is reached."""

def first_unreached(outputs: Any, leaves: Any) -> tuple[int, bool] | None:
    """One that a backward pass may miss, and whether it surely does. None if that reaches all or none."""

def has_gradient(leaf: Any) -> bool | None: ...
def set_gradients(leaves: Any, have_one: bool) -> None: ...
def note_step(parameters: Any) -> None:
    """Those that have a gradient are changed in place."""

def attach(outputs: Any, inputs: Any, saved: Any, backward: Any) -> None:
    """Makes the outputs the results of one step of the graph."""

def blur_lineage(tensor: Any, sources: Any) -> Any:
    """It may require a gradient, and is taken to where a backward pass needs that."""

def untrack(tensor: Any) -> Any:
    """Autograd no longer counts a change of it as one of the tensors whose memory it shares."""

# Memory. Unless it is measured, these do nothing.
def measures_memory() -> bool: ...
def begin_checkpoint(inputs: Any) -> None:
    """Until its end, the graph keeps only these, and computes the rest again."""

def end_checkpoint() -> None: ...
def meter_update(optimizer: Any, parameters: Any, kept: int, scratch: int, is_for_all_at_once: bool) -> None:
    """The counts are of tensors like each parameter: those that it keeps, and those that it needs on the way."""

def reserve_gradients(owner: Any, parameters: Any) -> None:
    """For as long as the owner lives, there is a tensor like each."""

# NumPy's arrays.
def are_fixed(numbers: Any) -> bool:
    """Whether it is a list or a tuple of constants."""

def choose(condition: bool, then: int, otherwise: int) -> int:
    """Splits no case."""

def extremes(tensor: Any) -> tuple[int, int, bool] | None:
    """The bounds of a tensor of integers, and whether both occur."""

def insist(condition: bool, problem: builtins.str, text: builtins.str, values: Any) -> bool:
    """Makes it an obligation, and gives True. Where the user may catch the failure, it only gives the condition."""

def kind_of_numbers(numbers: Any) -> Any:
    """The first of bool, int and float that holds all of a list or a tuple. None unless each is a known number."""

def listed_elements(tensor: Any, limit: int) -> list[Any] | None: ...
def positions(offset: int, shape: Any, strides: Any) -> list[int] | None:
    """Of a view's elements, in row-major order. None unless all its numbers are constants."""

def share_storage(tensor: Any, other: Any) -> None:
    """From now on, a write to either changes both."""

def to_single(x: Any) -> Any:
    """Rounds to the nearest float32."""

def was_written(tensor: Any) -> bool:
    """Whether its memory has changed since the tensor was last used."""

# Ranks. See models/_ranks.py.
def draw_rank(count: int) -> int: ...
def shared_int(lo: int, hi: int) -> int:
    """Like any_int, but it is the same on all ranks."""

def differs_by(value: Any) -> int:
    """What in a number, a text or a tensor's elements may differ between ranks: 1 rank, 2 data, 4 chance."""

def path_differs_by() -> int:
    """The same for the conditions that led here, and the running loops, with 8 if the rank decides their length."""

def on_rank(value: Any, own: int, other: int) -> Any:
    """A number or a text, with another rank in the place of the one that was drawn."""

def holder_on_rank(holder: Any, own: int, other: int, keeps_choices: bool) -> Any:
    """A shallow copy that holds, of values that are one of a few, that rank's. The holder itself if it has none.

    Those between which data chooses become unknown, unless it `keeps_choices`.
    """

def without_data(number: int) -> int:
    """With constants in the place of all that data or chance decides for each rank."""

def range_of(number: int) -> tuple[int, int] | None:
    """None if it may lie beyond 2**48."""

def forget_elements(tensor: Any) -> None:
    """Also of one that stands for many. Data stays data."""

def unload_project() -> dict[builtins.str, Any]:
    """Gives the project's modules, which run again on their next import."""

def has_torch_2() -> bool | None:
    """None if the project does not say."""

# ONNX graphs. An array is described by the name of its type, and its sizes if their count is known.
def is_graph_next_door(place: builtins.str) -> bool: ...
def graph_signature(place: builtins.str) -> tuple[Any, Any, Any, builtins.str]:
    """Its inputs, optional inputs and outputs, as pairs of a name and an array; and why it does not load."""

def run_graph(place: builtins.str, feeds: Any) -> list[Any]:
    """Takes a tensor for each input, and gives an array or None for each output."""

def are_all_used(inputs: Any, outputs: Any) -> bool:
    """Whether each of some tensors had a part in computing others."""

# Images.
def image_header(place: builtins.str, with_orientation: bool) -> Any:
    """Its mode, width and height, whether it holds more than the mode shows, and whether EXIF turns it on its side.

    If Pillow cannot load it, the reason.
    """

def list_classes(root: builtins.str, classes: Any, endings: Any) -> tuple[int, list[int]] | None:
    """The number of a listing of the files under these subfolders, and how many each has. None if it is refused."""

def listed_path(listing: int, index: int) -> builtins.str: ...
def listed_label(listing: int, index: int) -> int: ...
def listed_image(listing: int, index: int, modes: Any) -> tuple[int, int, int, int, builtins.str]:
    """Its mode, width and height; 1 for the first file that is not read and 2 for any other; that first one's place."""

def size_of_data(name: builtins.str, lo: int, hi: int) -> int:
    """A dim that the program does not choose. It has no typical value, and is not declared."""

def assume_of_sample(condition: bool, assumption: builtins.str) -> None:
    """Narrows values that stand for any of the data's to those that meet the condition."""

def expect_enough_data(condition: bool, assumption: builtins.str) -> None:
    """Takes it as given if it only asks that such dims be large, and nothing has shown that they are not."""

# The pipeline API.
def dim(name: builtins.str, lo: int, hi: int | None, typical: int | None, optional: bool) -> Any: ...
def assuming(text: builtins.str) -> None: ...
def is_declared(name: builtins.str) -> bool: ...
def graph_inputs() -> Any: ...
def halt(reason: builtins.str) -> NoReturn: ...
def keep(value: Any) -> Any: ...
def load_config(section: Any, wary_section: Any) -> Any: ...
def measure(
    name: builtins.str,
    kind: builtins.str,
    paths: Any,
    columns: Any,
    rate: int,
    count: int | None,
    beside: Any,
    within: Any,
    least: int,
) -> Any:
    """For each draw, a list with the size of each column. None if there is no such data."""

def offer(key: builtins.str, value: Any, summary: builtins.str) -> None: ...
def push_hint(text: Any, about: Any) -> None: ...
def release() -> Any: ...
def require(condition: Any, message: builtins.str) -> None: ...
def read_setting(value: Any) -> Any: ...
def stored_weights() -> Any: ...
def warn(condition: Any, message: builtins.str) -> None: ...
