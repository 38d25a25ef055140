"""A build hook that puts each adapter into the wheel as JSON too, which loads much faster."""

import json
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


# Its type arguments are left out, so that no release of hatchling can refuse them.
class ParsedAdapters(BuildHookInterface):  # type: ignore[type-arg]
    """An editable install gets none, so that an edit to an adapter counts at once."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        self._folder = TemporaryDirectory()
        for path in Path(self.root, "adapters").glob("[!.]*.toml"):
            parsed = Path(self._folder.name, f"{path.stem}.json")
            parsed.write_text(json.dumps(tomllib.loads(path.read_text("utf-8"))), "utf-8")
        build_data["force_include"][self._folder.name] = "hubbound/_data/adapters"
