"""Before 0.3.0 a guard without `on_error` failed open. An upgrade gives it today's default."""

from hubbound.source.origin import Fetched
from hubbound.store.snapshot import State


def fetch_for_new_default(state: State, name: str, is_named: bool) -> Fetched | None:
    """The installed version again, if its receipt leaves a guard to fail open.

    Where the source states `allow`, only the receipt would change. That is done only for an
    artifact that the user has named.
    """
    receipt = state.receipts[name]
    if not receipt.fails_open_unasked:
        return None
    fetched = state.sources.again(name, receipt.source, receipt.pin)
    if not state.holds(fetched):
        return None
    would_block = any(hook.blocks_by_default for hook in fetched.artifact.manifest.hooks)
    return fetched if would_block or is_named else None
