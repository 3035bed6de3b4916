"""The one user, whose home lies outside every project."""

from typing import Any

from _filesystem import HOME


class struct_passwd:
    _is_frozen = True
    pw_name, pw_uid, pw_gid, pw_dir = "user", 1000, 1000, HOME

    def __getitem__(self, index: int) -> Any:
        return (self.pw_name, "x", self.pw_uid, self.pw_gid, "", self.pw_dir, "/bin/sh")[index]


def getpwuid(uid: int, /) -> struct_passwd:
    return struct_passwd()
