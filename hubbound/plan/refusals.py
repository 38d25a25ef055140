"""What stops a plan from being carried out, and the questions that come before it."""

from hubbound.errors import HubBoundError
from hubbound.files import transaction
from hubbound.plan.plan import Plan
from hubbound.runtime.contract import ROUTES
from hubbound.store.git import left_out


def refuse_blindness(plan: Plan) -> None:
    """No command rewrites routes and registrations that it cannot read or see."""
    state = plan.state
    store = state.store
    unroutable = [name for name in state.unroutable if name not in plan.goal.touched]
    if unroutable:
        name = unroutable[0]
        raise HubBoundError(
            f"the receipt of {name} is damaged ({state.damaged[name]}), and "
            f"{store.show(ROUTES)} does not say how it runs, so going on could switch it off.",
            f"restore {store.show(f'hooks/{name}')} from git, "
            f"or run `hubbound uninstall {' '.join(unroutable)}{store.flag}`.",
        )
    if hidden := left_out(store, [edit.file.path for edit in plan.configs.edits]):
        raise HubBoundError(hidden.message + ".", hidden.fix + ".")


def unless_dry_run(plan: Plan, dry_run: bool) -> bool:
    """Whether to carry a plan out. A dry run fails where the writing would."""
    if dry_run:
        store = plan.state.store
        if store.is_managed:
            from hubbound.store.system import require_administrator

            require_administrator(store)
        transaction.rehearse([*plan.prelude, *plan.steps])
    return not dry_run
