import math
from collections.abc import Callable, Iterator
from typing import Any

import _native

from . import _rows
from ._mapping import Mapping, mapped, new_length
from ._rows import Row, Rows
from .features import Feature

_WITHOUT_EFFECT = (
    "cache_file_name cache_file_names desc keep_in_memory load_from_cache_file new_fingerprint num_proc"
    " writer_batch_size"
)


def _require_no_effect(method: str, options: dict[str, Any]) -> None:
    for name, value in options.items():
        if name not in _WITHOUT_EFFECT.split() and value is not None and value is not False:
            _native.give_up(f"Dataset.{method}() with {name} is not modelled")


def _names(given: Any) -> list[str]:
    return [] if given is None else [given] if isinstance(given, str) else [*given]


def _is_numeric(value: Any) -> bool:
    while _native.is_a(value, list) and _native.runs(value):
        value = _native.runs(value)[0][0]
    return _native.is_a(value, (int, list)) or _native.is_float(value)


def _formatted(value: Any, kind: str) -> Any:
    if _native.is_a(value, dict):
        return {name: _formatted(item, kind) for name, item in value.items()}
    if _native.is_a(value, (str, type(None))):
        return value
    if not _is_numeric(value):
        return _native.unmodelled(f"such a cell in the format '{kind}'")
    tensor = _native.import_module("torch").tensor(value)
    return tensor if kind == "torch" else tensor.numpy()[()]


class Column:
    _is_frozen = True

    def __init__(self, dataset: "Dataset", name: str) -> None:
        self._dataset, self._name = dataset, name

    def __len__(self) -> int:
        return len(self._dataset)

    def __getitem__(self, key: Any) -> Any:
        return self._dataset[key][self._name]

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self)))


class Dataset:
    _unmodelled = (
        " _data _fingerprint _format_columns _format_kwargs _format_type _indices _info add_faiss_index add_item"
        " align_labels_with_mapping batch builder_name cache_files cast cast_column citation class_encode_column"
        " cleanup_cache_files config_name data dataset_size description download_checksums download_size flatten"
        " formatted_as from_buffer from_csv from_file from_json from_pandas from_parquet from_polars from_text homepage"
        " info iter license load_from_disk push_to_hub repeat size_in_bytes sort split supervised_keys to_csv"
        " to_iterable_dataset to_json to_pandas to_parquet to_polars to_sql to_tf_dataset unique version "
    )
    column_names = property(lambda self: [*self._rows.names])
    num_rows, num_columns = property(lambda self: len(self)), property(lambda self: len(self._rows.names))
    shape = property(lambda self: (self.num_rows, self.num_columns))
    features = property(lambda self: {name: self._features.get(name, Feature()) for name in self._rows.names})

    def __init__(self, rows: Rows, features: dict[str, Any] | None = None) -> None:
        if not _native.is_a(rows, Rows):
            _native.give_up("a Dataset from a table of Arrow's is not modelled")
        self._rows, self._features = rows, features or {}
        self.reset_format()

    @staticmethod
    def from_dict(mapping: Any) -> "Dataset":
        return Dataset(_rows.of_columns({name: mapping[name] for name in mapping}))

    @staticmethod
    def from_list(mapping: list[Row]) -> "Dataset":
        return Dataset(_rows.of_list(mapping, [*mapping[0]] if mapping else []))

    @staticmethod
    def from_generator(generator: Callable[..., Any], gen_kwargs: dict[str, Any] | None = None) -> "Dataset":
        return Dataset.from_list(_native.call_for_user(list, generator(**(gen_kwargs or {}))))

    def _with(self, rows: Rows) -> "Dataset":
        made = Dataset(rows, self._features)
        made._format, made._transform, made._shows_all = self._format, self._transform, self._shows_all
        if self._shown is not None:
            made._shown = [name for name in rows.names if name in self._shown or name not in self._rows.names]
        return made

    def _known(self, given: Any) -> list[str]:
        for name in _names(given):
            if name not in self._rows.names:
                raise ValueError(f"the dataset has no column '{name}'; it has {self.column_names}")
        return _names(given)

    # Reading.

    def __len__(self) -> int:
        return self._rows.length

    def __repr__(self) -> Any:
        return _native.unknown_text("the text of a dataset")

    def _row(self, key: Any) -> Row:
        position = _native.index(key)
        if (position < -len(self)) | (position >= len(self)):
            raise IndexError(f"index {position} is out of range for a dataset of {len(self)}")
        return self._rows.at(_native.choose(position < 0, position + len(self), position))

    def _shown_of(self, cells: Row, shape: Callable[[Row], Row]) -> Row:
        if self._shown is None:
            return shape(cells)
        others = {name: cells[name] for name in cells if self._shows_all and name not in self._shown}
        return shape({name: cells[name] for name in cells if name in self._shown}) | others

    def _as_formatted(self, cells: Row) -> Row:
        return {name: _formatted(cell, self._format) if self._format else cell for name, cell in cells.items()}

    def _transformed(self, columns: Row) -> Row:
        result = _native.call_for_user(self._transform, columns)
        return {name: result[name] for name in result.keys()}  # noqa: SIM118

    def _transformed_row(self, row: Row) -> Row:
        return {name: cells[0] for name, cells in self._transformed(_rows.as_batch([row], row)).items()}

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str):
            return Column(self, self._known(key)[0])
        if not isinstance(key, (slice, list, tuple, range)):
            return self._shown_of(self._row(key), self._transformed_row if self._transform else self._as_formatted)
        rows = [self._row(position) for position in (range(len(self))[key] if isinstance(key, slice) else key)]
        if self._format:
            _native.give_up("several rows of a dataset at once are modelled only without a format")
        return self._shown_of(_rows.as_batch(rows, self._rows.names), self._transformed if self._transform else dict)

    def __iter__(self) -> Iterator[Row]:
        return map(self.__getitem__, range(len(self)))

    def to_list(self) -> list[Row]:
        return [self._row(position) for position in range(len(self))]

    def to_dict(self) -> dict[str, list[Any]]:
        return _rows.as_batch(self.to_list(), self._rows.names)

    # Formats.

    @property
    def format(self) -> dict[str, Any]:
        kind, columns = "custom" if self._transform else self._format, self._shown or self.column_names
        options = {"transform": self._transform} if self._transform else {}
        return {"type": kind, "format_kwargs": options, "columns": columns, "output_all_columns": self._shows_all}

    def set_format(
        self, type: str | None = None, columns: Any = None, output_all_columns: bool = False, **options: Any
    ) -> None:
        kinds = {None: None, "python": None, "custom": None, "pt": "torch", "pytorch": "torch", "torch": "torch"}
        kinds |= {"np": "numpy", "numpy": "numpy"}
        options = options.get("format_kwargs", options)
        if type not in kinds or [*options] != (["transform"] if type == "custom" else []):
            _native.give_up(f"the format '{type}' of a dataset is not modelled with these arguments")
        self._format: Any = kinds[type]
        self._transform: Any = options.get("transform")
        self._shown, self._shows_all = None if columns is None else self._known(columns), output_all_columns

    def set_transform(self, transform: Any, columns: Any = None, output_all_columns: bool = False) -> None:
        self.set_format("custom", columns, output_all_columns, transform=transform)

    def reset_format(self) -> None:
        self.set_format()

    def with_format(self, *args: Any, **options: Any) -> "Dataset":
        made = self._with(self._rows)
        made.set_format(*args, **options)
        return made

    def with_transform(self, transform: Any, columns: Any = None, output_all_columns: bool = False) -> "Dataset":
        return self.with_format("custom", columns, output_all_columns, transform=transform)

    # Columns.

    def _renamed(self, new_names: dict[str, str]) -> "Dataset":
        """It keeps only these."""
        made = self._with(
            self._rows.changed(new_names.values(), lambda row: {new: row[old] for old, new in new_names.items()})
        )
        made._features = {new: self._features[old] for old, new in new_names.items() if old in self._features}
        if self._shown is not None:
            made._shown = [new for old, new in new_names.items() if old in self._shown]
        return made

    def select_columns(self, column_names: Any) -> "Dataset":
        return self._renamed({name: name for name in self._known(column_names)})

    def remove_columns(self, column_names: Any) -> "Dataset":
        removed = self._known(column_names)
        kept = self._renamed({name: name for name in self._rows.names if name not in removed})
        return kept if kept._rows.names else kept._with(_rows.of_list([], []))

    def rename_columns(self, column_mapping: dict[str, str]) -> "Dataset":
        self._known(column_mapping)
        new_names = {name: column_mapping.get(name, name) for name in self._rows.names}
        if len({*new_names.values()}) < len(new_names):
            raise ValueError(f"two columns would have the same name; the dataset has {self.column_names}")
        return self._renamed(new_names)

    def rename_column(self, original_column_name: str, new_column_name: str) -> "Dataset":
        return self.rename_columns({original_column_name: new_column_name})

    def add_column(self, name: str, column: Any) -> "Dataset":
        rows, added = self._rows, _rows.of_columns({name: column})
        if name in rows.names or added.length != rows.length:
            raise ValueError(f"the new column '{name}' needs a name of its own and {rows.length} rows")
        return self._with(
            Rows(rows.length, [*rows.names, name], lambda at, is_rough: rows.at(at, is_rough) | added.at(at))
        )

    # Rows.

    def _caller(
        self, function: Any, with_indices: bool, input_columns: Any, fn_kwargs: Any
    ) -> Callable[[Row, Any], Any]:
        if self._format or self._transform or self._shown is not None:
            _native.give_up("map() and filter() are modelled only for a dataset without a format")
        names = self._known(input_columns)

        def call(cells: Row, position: Any) -> Any:
            given = [cells[name] for name in names] if names else [cells]
            return _native.call_for_user(function, *given, *[position] * with_indices, **(fn_kwargs or {}))

        return call

    def map(
        self,
        function: Any,
        with_indices: bool = False,
        *,
        input_columns: Any = None,
        batched: bool = False,
        batch_size: int | None = 1000,
        remove_columns: Any = None,
        fn_kwargs: Any = None,
        **options: Any,
    ) -> "Dataset":
        _require_no_effect("map", options)
        call = self._caller(function, with_indices, input_columns, fn_kwargs)
        mapping = Mapping(call, self._rows.names, self._known(remove_columns))
        size = batch_size if batch_size is not None and batch_size > 0 else 1 << 40
        return self._with(mapped(mapping, self._rows, size if batched else None))

    def filter(
        self,
        function: Any,
        with_indices: bool = False,
        *,
        input_columns: Any = None,
        fn_kwargs: Any = None,
        **options: Any,
    ) -> "Dataset":
        _require_no_effect("filter", options)
        keeps, rows = self._caller(function, with_indices, input_columns, fn_kwargs), self._rows
        listed = rows.listed()
        answers = [_native.truth(keeps(row, position)) for position, row in enumerate(listed or [rows.any_row()])]
        if listed is not None and _native.are_fixed(answers):
            return self.select([position for position, is_kept in enumerate(answers) if is_kept])

        def kept_row(position: int, is_rough: bool) -> Row:
            at = _native.any_int(0, rows.length - 1)
            row = rows.at(at, True)
            answer = _native.truth(keeps(_rows.stored(row), at))
            if _native.is_known(answer):
                _native.assume_of_sample(answer, "filter() keeps a row")
            return row

        most = (_native.range_of(rows.length) or (0, 1 << 40))[1]
        return self._with(Rows(new_length("filtered", 1, most), rows.names, kept_row))

    def select(self, indices: Any, **options: Any) -> "Dataset":
        _require_no_effect("select", options)
        positions, rows = indices if isinstance(indices, range) else [*indices], self._rows
        if len(positions) > 0 and (last := positions[-1] if isinstance(positions, range) else max(positions)) >= len(
            self
        ):
            raise IndexError(f"index {last} is out of range for a dataset of {len(self)}")
        return self._with(Rows(len(positions), rows.names, lambda at, _: rows.at(_native.index(positions[at]), True)))

    def take(self, n: int) -> "Dataset":
        return self.select(range(n))

    def skip(self, n: int) -> "Dataset":
        return self.select(range(n, len(self)))

    def shuffle(self, seed: int | None = None, generator: Any = None, **options: Any) -> "Dataset":
        rows = self._rows
        return self._with(Rows(rows.length, rows.names, lambda _, is_rough: rows.any_row(is_rough)))

    def train_test_split(
        self,
        test_size: Any = None,
        train_size: Any = None,
        shuffle: bool = True,
        *,
        seed: int | None = None,
        **options: Any,
    ) -> Any:
        _require_no_effect("train_test_split", options)
        total = len(self)
        test_size = 0.25 if test_size is None and train_size is None else test_size
        for size in (test_size, train_size):
            if size is not None and not 0 < size < (1 if isinstance(size, float) else total):
                raise ValueError(f"a part of {size} does not fit a dataset of {total}")
        test = math.ceil(test_size * total) if isinstance(test_size, float) else test_size
        train = math.floor(train_size * total) if isinstance(train_size, float) else train_size
        test, train = total - train if test is None else test, total - test if train is None else train
        if train == 0 or train + test > total:
            raise ValueError(f"{train} rows for training and {test} for testing do not fit a dataset of {total}")
        parts = {"train": self._with(self._rows.some(train)), "test": self._with(self._rows.some(test))}
        return _native.import_module("datasets.dataset_dict").DatasetDict(parts)

    def flatten_indices(self, **options: Any) -> "Dataset":
        return self._with(self._rows)

    def save_to_disk(self, dataset_path: Any, **options: Any) -> None:
        _native.import_module("os").makedirs(dataset_path, exist_ok=True)


def concatenate_datasets(dsets: list[Dataset]) -> Dataset:
    parts, names = [dataset._rows for dataset in dsets], dsets[0]._rows.names
    if any([{*part.names} != {*names} for part in parts]):
        _native.give_up("joining datasets with different columns is not modelled")

    def row_at(position: int, is_rough: bool) -> Row:
        for part in parts[:-1]:
            if position < part.length:
                return part.at(position, is_rough)
            position -= part.length
        return parts[-1].at(position, is_rough)

    return dsets[0]._with(Rows(sum([part.length for part in parts]), names, row_at))
