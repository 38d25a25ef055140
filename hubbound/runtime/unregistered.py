"""Tell the user of a hook whose entry is gone.

Git sees no conflict when one branch removes an entry with its last hook, and another adds a hook
that needs it. Only the events that still arrive can show that.
"""

from __future__ import annotations

from .answers.answer import Answer
from .files import names_in, read_bytes
from .routes import lacks_code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .fastjson import Json


def unregistered(store: str, routes: list[Json], table: Json, trigger: str) -> list[Answer]:
    """An error that blocks nothing, for each artifact of a project's store that lacks an entry."""
    provider = table["name"]
    served = {name[: -len(".json")] for name in names_in(f"{store}/providers")}
    own = [route for route in routes if provider in route["providers"]]
    others = {each for route in own for each in route["triggers"] if each in table["events"]}
    lost = _without_entry(store, table, others - {trigger})
    answers = []
    for route in routes:
        places = [each for each in route["providers"] if each not in served]
        if places and lacks_code(store):  # there the tables say nothing of what is committed
            places = []
        if lost and provider in route["providers"]:
            places += [f"{provider} {each}" for each in lost if each in route["triggers"]]
        if places:
            answer = Answer(route["name"])
            answer.error = f"has no entry for {', '.join(places)}; run 'hubbound sync'"
            answer.message = f"HubBound: {answer.name} {answer.error}."
            answers.append(answer)
    return answers


def _without_entry(store: str, table: Json, triggers: set[str]) -> list[str]:
    if not triggers or "config" not in table:
        return []
    try:
        config = read_bytes(f"{store}/../{table['config']}").decode(errors="replace")
    except OSError:
        return []
    words = {each.partition('"')[0] for each in config.split(f" {table['name']} ")[1:]}
    return sorted(triggers - {word.partition("'")[0].partition("\n")[0] for word in words})
