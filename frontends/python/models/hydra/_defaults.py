"""From the `defaults:` lists and the choices of groups to the configs that are merged, in order."""

from typing import Any

import _native
from omegaconf import DictConfig, ListConfig, OmegaConf
from omegaconf.errors import InterpolationResolutionError

from ._releases import INSTALLED
from ._sources import Sources, is_plugins
from .errors import ConfigCompositionException

_GLOBAL = "_global_"


def _joined(separator: str, *parts: str) -> str:
    return separator.join([part for part in parts if part])


class Entry:
    """A config, or a group with its option. `around` is the entry of the config whose list has it."""

    _is_frozen = True

    def __init__(self, around: Any, group: str, option: Any, package: Any, is_group: bool, words: Any = ()) -> None:
        self.around, self.option, self.is_group, self.words = around, option, is_group, words
        self.written_group, self.written_package = group, "" if package == "_here_" else package
        is_absolute = group.startswith("/") or around is None
        self.group = group.removeprefix("/") if is_absolute else _joined("/", around.group, group)
        self.header: Any = None

    @staticmethod
    def for_config(around: Any, path: str, package: Any, words: Any = ()) -> Any:
        group, slash, name = path.rpartition("/")
        return Entry(around, group or slash, name, package, False, words)

    def with_option(self, option: Any) -> Any:
        return Entry(self.around, self.written_group, option, self.written_package, self.is_group, self.words)

    def is_self(self) -> bool:
        return _native.is_text(self.option, "_self_")

    def path(self) -> str:
        return _joined("/", self.group, self.option)

    def package(self, is_legacy: bool, heeds_header: bool = True) -> str:
        """Its own comes first, then the header of its file, then the name of its group."""
        dotted, package = self.group.replace("/", "."), self.written_package
        if package is not None and "_group_" in package:
            package = f"{_GLOBAL}.{package.replace('_group_', dotted)}"
        if package is None and heeds_header and self.header is not None:
            package = f"{_GLOBAL}.{self.header.replace('_group_', dotted) if is_legacy else self.header}"
            package = None if is_legacy and self.header == "_group_" else package
        if package is None:
            package = self.written_group.removeprefix("/").replace("/", ".")
        if is_legacy and isinstance(self.option, str):
            package = package.replace("_name_", self.option)
        whole = _joined(".", "" if self.around is None else self.around.package(is_legacy), package)
        return whole.rpartition(_GLOBAL)[2].removeprefix(".")

    def key(self, is_legacy: bool) -> str:
        """By which an override picks it out."""
        package = self.package(is_legacy, False)
        return self.group if package == self.group.replace("/", ".") else f"{self.group}@{package or _GLOBAL}"


def _entry_for(item: Any, around: Entry, is_legacy: bool) -> Any:
    if isinstance(item, str):
        path, at, package = item.partition("@")
        return Entry.for_config(around, path, package if at else None)
    has_flag = is_legacy and isinstance(item, dict) and len(item) == 2 and "optional" in item
    words = ["optional"] if has_flag and item.pop("optional") else []
    if not isinstance(item, dict) or len(item) != 1:
        raise ValueError(f"in '{around.path()}', an entry of `defaults:` is neither a name nor one group: {item}")
    ((key, option),) = item.items()
    if not (
        option is None or all([isinstance(one, str) for one in (option if isinstance(option, list) else [option])])
    ):
        raise ValueError(f"in '{around.path()}', the option of '{key}' in `defaults:` is no string: {option}")
    name, at, package = key.partition("@")
    *more, group = name.split(" ")
    if is_legacy and group.startswith("hydra/"):
        more.append("override")
    return Entry(around, group, option, package if at else None, True, words + more)


def _global_key(group: str, key: str) -> str:
    """Hydra 1.1.0 and 1.1.1 picked out `group@_global_` by the name of the group alone."""
    if INSTALLED is None:
        _native.assuming(f"Hydra is release 1.1.0 or 1.1.1, where '{group}' overrides '{key}'")
    return group if INSTALLED in (None, "1.1.0", "1.1.1") else key


class Plan:
    """`layers` has each config with the key that it goes under."""

    def __init__(self, sources: Sources, overrides: list[Any], primary: Any) -> None:
        self._sources, self._is_legacy = sources, sources.is_legacy
        self._replacements: dict[str, Any] = {}  # By key: the option, and the file or the word that gives it.
        self._deletions: dict[str, Any] = {}
        self._additions: list[Any] = []
        self._used: set[str] = set()
        self._leaves: list[str] = []
        self.choices: dict[str, Any] = {}
        self.unchosen: list[Entry] = []
        self.value_overrides = [override for override in overrides if not self._takes(override)]
        root = Entry.for_config(None, primary or "", None)
        layers = self._expand(root, False) if primary is not None else self._expand_list(root, None, False)
        self.layers = self._expand(Entry.for_config(None, "hydra/config", None), False, False) + layers
        self._check_use()

    def _takes(self, override: Any) -> bool:
        """Whether it is about a group."""
        value = override.value
        if isinstance(value, dict) or not self._sources.has_group(override.key):
            return False
        if override.prefix == "++":
            raise ConfigCompositionException(f"'{override.word}' is about a group, which cannot take ++")
        if override.prefix == "~" and (value is None or isinstance(value, str)):
            self._deletions[override.target] = override
        elif override.prefix == "~" or not isinstance(value, (str, list)):
            raise ValueError(f"'{override.word}' chooses an option of a group, and must give a name or a list of them")
        elif override.prefix == "+":
            self._additions.append(override)
        else:
            self._replacements[override.target] = value, override.word
        return True

    def _check_use(self) -> None:
        for key, (_, source) in self._replacements.items():
            if key not in self._used and not is_plugins(key):
                near = [chosen for chosen in self.choices if chosen.partition("@")[0] == key.partition("@")[0]]
                advice = f"it has {', '.join(near)}" if near else f"+{key} adds it"
                raise ConfigCompositionException(
                    f"'{source}' overrides '{key}', which the defaults list lacks; {advice}"
                )
        for key, override in self._deletions.items():
            if f"~{key}" not in self._used:
                raise ConfigCompositionException(f"'{override.word}' deletes what is not in the defaults list")

    def _is_deleted(self, entry: Entry, key: str) -> bool:
        if key not in self._deletions or self._deletions[key].value not in (None, entry.option):
            return False
        self._used.add(f"~{key}")
        return True

    def _expand(self, entry: Entry, is_interpolated: bool, is_primary: bool = True) -> list[Any]:
        if entry.is_group:
            key = entry.key(self._is_legacy)
            if self._is_deleted(entry, key):
                return []
            if self.choices.setdefault(key, entry.option) != entry.option:
                raise ConfigCompositionException(f"the defaults list has two options for '{key}'; one needs `override`")
        if entry.option is None:
            return []
        if entry.option == "???":
            self.unchosen.append(entry)
            return []
        found = self._sources.find(entry.path())
        if found is None and "optional" in entry.words:
            self._sources.pass_over(entry.path())
            return []
        if found is None:
            raise self._sources.absence_of(entry.path(), entry.group, entry.around.path() if entry.around else "")
        config, entry.header = found
        return self._expand_list(entry, config, is_interpolated, is_primary and entry.around is None)

    def _entries_of(self, entry: Entry, config: Any) -> list[Any]:
        listed = config._content.get("defaults", ListConfig([])) if _native.is_a(config, DictConfig) else ListConfig([])
        if not isinstance(listed, ListConfig):
            raise ValueError(f"in '{entry.path()}', `defaults:` is no list")
        entries = [_entry_for(item, entry, self._is_legacy) for item in OmegaConf.to_container(listed)]  # type: ignore[union-attr]
        count = len([one for one in entries if one.is_self()])
        if count > 1:
            raise ConfigCompositionException(f"in '{entry.path()}', `defaults:` has _self_ twice")
        return entries if count else [*entries, Entry.for_config(entry, "_self_", None)]

    def _note_overrides(self, entries: list[Any], is_interpolated: bool) -> None:
        is_late = False
        for one in [one for one in entries if not one.is_self()]:
            where = one.around.path()
            if "override" not in one.words:
                if is_late:
                    raise ConfigCompositionException(f"in '{where}', an `override` comes before another kind of entry")
                continue
            if is_interpolated:
                raise ConfigCompositionException(f"'{where}' is chosen by ${{...}}, and so cannot have an `override`")
            is_late = is_late or not (self._is_legacy and one.written_group.startswith("hydra/"))
            self._replacements.setdefault(one.key(self._is_legacy), (one.option, where))

    def _expand_list(self, entry: Entry, config: Any, is_interpolated: bool, is_primary: bool = True) -> list[Any]:
        """From the last entry to the first, since a later one may override the choices in an earlier one."""
        entries = self._entries_of(entry, config)
        self._note_overrides(entries, is_interpolated)
        entries = [one for one in entries if "override" not in one.words]
        if entry.is_group and len(entries) == 1:
            self._note_leaf(entry.key(self._is_legacy))
        for added in self._additions if is_primary else []:
            entries.append(Entry(entry, added.key, added.value, added.package, True))
        parts: list[Any] = []
        for one in entries[::-1]:
            if one.is_self():
                parts.append([] if config is None else [(entry.package(self._is_legacy), config, entry)])
            else:
                parts.append(self._expand_chosen(self._chosen(one), is_interpolated))
        parts = [self._expand(self._interpolated(part), True) if isinstance(part, Entry) else part for part in parts]
        return [layer for part in parts[::-1] for layer in part]

    def _note_leaf(self, key: str) -> None:
        if key in self._leaves:
            raise ConfigCompositionException(f"the defaults list has '{key}' more than once")
        self._leaves.append(key)

    def _chosen(self, entry: Entry) -> Any:
        key = entry.key(self._is_legacy) if entry.is_group else ""
        if self._is_legacy and key == f"{entry.group}@{_GLOBAL}" and entry.group in self._replacements:
            key = _global_key(entry.group, key)
        if key not in self._replacements:
            return entry
        self._used.add(key)
        return entry.with_option(self._replacements[key][0])

    def _expand_chosen(self, entry: Entry, is_interpolated: bool) -> Any:
        """Its layers, or else the entry itself if it has to wait for the other choices."""
        if not isinstance(entry.option, list):
            is_waiting = _native.is_interpolation(entry.option) or _native.is_interpolation(entry.written_group)
            return entry if is_waiting else self._expand(entry, is_interpolated)
        layers: list[Any] = []
        for option in entry.option[::-1]:
            one = Entry.for_config(entry.around, f"{entry.written_group}/{option}", entry.written_package, entry.words)
            layers = self._expand(one, is_interpolated) + layers
        return layers

    def _interpolated(self, entry: Entry) -> Any:
        text = entry.option if entry.is_group else entry.path()
        if "${defaults." in text:
            _native.give_up("Hydra 1.0's references into the defaults list are not modelled")
        try:
            value = OmegaConf.create({**self.choices, "_option_": text})["_option_"]
        except InterpolationResolutionError as error:
            raise ConfigCompositionException(f"'{text}' in the defaults list cannot be resolved: {error}") from None
        if not isinstance(value, str):
            raise AssertionError(f"'{text}' in the defaults list gives {value}, which is no name")
        return (
            entry.with_option(value) if entry.is_group else Entry.for_config(entry.around, value, entry.written_package)
        )
