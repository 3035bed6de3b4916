"""`load_dataset`, for files and folders in the project."""

import json
import os
import re
from typing import Any

import _filesystem
import _native
import _stored
from _csv_files import ALL_ROWS, CsvFile

from . import _rows, _surveys
from .arrow_dataset import Dataset, concatenate_datasets
from .dataset_dict import DatasetDict

_WITHOUT_EFFECT = "cache_dir download_mode keep_in_memory num_proc token trust_remote_code verification_mode"
_CSV_KINDS = {"bool": _surveys.BOOL, "int": _surveys.INT, "float": _surveys.FLOAT, "text": _surveys.TEXT}


def _place(file: Any) -> str:
    """Empty for a file that the program has written."""
    if re.search(r"[*?]|://|\.(gz|zst|zip|bz2|xz)$", _filesystem.fspath(file)):
        _native.give_up("data files that are packed, on a server or given by a pattern are not read")
    return _stored.place_on_disk(file)  # type: ignore[no-any-return]


def _from_json(file: Any, field: str | None = None) -> _rows.Rows:
    if place := _place(file):
        whole = _surveys.Survey(*_native.survey_json(place))
        whole = whole if field is None else whole.parts[field]
        records = whole.parts[""] if whole.kinds == _surveys.LIST else whole
        if records.count > _rows.MOST_LISTED or _native.file_size(place) > 1 << 18:
            return records.rows()
    with open(file, encoding="utf-8-sig") as stream:
        text = stream.read()
    if field is not None or text.lstrip().startswith("["):
        listed = json.loads(text) if field is None else json.loads(text)[field]
    else:
        listed = [json.loads(line) for line in text.split("\n") if line.strip()]
    if not isinstance(listed, list) or not all([isinstance(record, dict) for record in listed]):
        _native.give_up("a JSON file whose records are no objects is not modelled")
    return _rows.of_list(listed, {name: None for record in listed for name in record})


def _from_csv(file: Any, delimiter: str | None = None, sep: str = ",") -> _rows.Rows:
    _place(file)
    table = CsvFile(file, delimiter or sep, '"', "", 0)
    names = table.row(0)
    scan = table.scan(1, ALL_ROWS, len(names), _native.import_module("pandas._reading").MISSING, [])
    if scan.overlong_row or scan.ends_in_quote or not scan.is_utf8 or len({*names, ""}) <= len(names):
        _native.give_up(f"{file} is no regular table")
    cells = dict(zip(names, scan.columns, strict=True))
    if scan.rows <= _rows.MOST_LISTED and all([column[4] is not None and not column[1] for column in cells.values()]):
        return _rows.of_columns({name: column[4] for name, column in cells.items()})
    parts: dict[str, Any] = {}
    for name, (kind, missing, least, greatest, _, counts) in cells.items():
        is_dense = kind == "int" and counts is not None and len(counts) == greatest - least + 1
        parts[name] = (scan.rows, 0 if missing else _CSV_KINDS.get(kind, 0), least, greatest, is_dense, {})
    return _surveys.Survey(scan.rows, _surveys.OBJECT, 0, 0, False, parts).rows()


def _from_text(file: Any, keep_linebreaks: bool = False) -> _rows.Rows:
    count = _native.count_lines(
        _place(file) or _native.give_up("a text that the program has written is no dataset yet")
    )
    return _rows.Rows(count, ["text"], lambda *_: {"text": _native.unknown_text("the text in a dataset")})


def _part(dataset_by_split: dict[str, Dataset], split: str) -> Dataset:
    found = re.fullmatch(r"(\w+)(?:\[(-?\d+)?(%?):(-?\d+)?(%?)\])?", split)
    if found is None:
        _native.give_up(f"the split '{split}' is not modelled")
    if found[1] not in dataset_by_split:
        raise ValueError(f"there is no split '{found[1]}'; the data has {[*dataset_by_split]}")
    dataset = dataset_by_split[found[1]]
    if not found[2] and not found[4]:
        return dataset
    start, stop = [
        None if end is None else round(int(end) * len(dataset) / 100) if unit else int(end)
        for end, unit in ((found[2], found[3]), (found[4], found[5]))
    ]
    return dataset.select(range(len(dataset))[start:stop])


def load_dataset(
    path: str, name: str | None = None, data_dir: Any = None, data_files: Any = None, split: Any = None, **options: Any
) -> Any:
    options = {key: value for key, value in options.items() if key not in _WITHOUT_EFFECT.split() and value}
    readers: dict[str, Any] = {"csv": _from_csv, "json": _from_json, "text": _from_text}
    if path == "imagefolder" and data_dir is not None and data_files is None and not options:
        loaded = _native.import_module("datasets._image_folders").splits_in(_filesystem.fspath(data_dir))
    elif path in readers and data_files is not None and not options.get("streaming"):
        loaded = {}
        for key, files in (data_files if isinstance(data_files, dict) else {"train": data_files}).items():
            paths = [os.path.join(data_dir or "", file) for file in (files if isinstance(files, list) else [files])]
            loaded[key] = concatenate_datasets([Dataset(readers[path](file, **options)) for file in paths])
            if len(loaded[key]) == 0:
                _native.give_up(f"the split '{key}' has no rows, which load_dataset may refuse")
    else:
        _native.give_up(
            f"the columns of the dataset '{path}' are not known; only json, csv, text and imagefolder are read"
        )
    if split is None:
        return DatasetDict(loaded)
    return [_part(loaded, one) for one in split] if isinstance(split, list) else _part(loaded, split)
