"""The refusals that every changing command shares."""

from hubbound.errors import HubBoundError
from hubbound.files import transaction
from hubbound.plan.plan import Plan
from hubbound.store.git import left_out
from hubbound.store.routes import route_path


def refuse_unreadable(plan: Plan) -> None:
    """Refuse to rewrite routes and registrations that cannot be read, or are not on the disk."""
    _refuse_lost_routes(plan)
    if finding := left_out(plan.store, plan.configs.paths):
        raise HubBoundError(f"{finding.message}.", f"{finding.fix}.")


def _refuse_lost_routes(plan: Plan) -> None:
    state = plan.state
    store = plan.store
    names = [name for name in state.unroutable if name not in plan.goal.touched]
    if not names:
        return
    first = names[0]
    folder = store.show(f"hooks/{first}")
    route = store.show(route_path(first))
    raise HubBoundError(
        f"the receipt of {first} is damaged ({state.damaged[first]}), and "
        f"{route} does not say how it runs, so going on could switch it off.",
        f"restore {folder} from git, or run `hubbound uninstall {' '.join(names)}{store.flag}`.",
    )


def unless_dry_run(plan: Plan, dry_run: bool) -> bool:
    """Whether to carry a plan out. A dry run is not, but it fails where the writing would."""
    if not dry_run:
        return True
    if plan.store.is_managed:
        from hubbound.store.system import require_administrator

        require_administrator(plan.store)
    transaction.rehearse(plan.all_steps)
    return False
