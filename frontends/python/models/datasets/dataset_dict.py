from typing import Any

import _native


def _of_each(attribute: str) -> Any:
    return property(lambda self: {split: getattr(dataset, attribute) for split, dataset in self.items()})


def _for_each(method: str, gives_datasets: bool = True) -> Any:
    def call(self: "DatasetDict", *args: Any, **options: Any) -> Any:
        results = {split: getattr(dataset, method)(*args, **options) for split, dataset in self.items()}
        return DatasetDict(results) if gives_datasets else None

    return call


class DatasetDict(dict[str, Any]):
    column_names, num_columns = _of_each("column_names"), _of_each("num_columns")
    num_rows, shape = _of_each("num_rows"), _of_each("shape")
    filter, map, shuffle = _for_each("filter"), _for_each("map"), _for_each("shuffle")
    remove_columns, select_columns = _for_each("remove_columns"), _for_each("select_columns")
    rename_column, rename_columns = _for_each("rename_column"), _for_each("rename_columns")
    with_format, with_transform = _for_each("with_format"), _for_each("with_transform")
    reset_format, save_to_disk = _for_each("reset_format", False), _for_each("save_to_disk", False)
    set_format, set_transform = _for_each("set_format", False), _for_each("set_transform", False)

    def __repr__(self) -> Any:
        return _native.unknown_text("the text of a dataset")
