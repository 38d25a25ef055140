"""Put fetched artifacts into a store: what install, upgrade and test have in common."""

from collections.abc import Mapping

from msgspec.structs import replace

from hubbound.api.results import ArtifactOutcome, Outcome, outcome_of, sentence
from hubbound.artifact.interpreters import missing_interpreter
from hubbound.artifact.manifest import Hook
from hubbound.errors import HubBoundError
from hubbound.install.apply import change
from hubbound.install.plan import Goal, Plan
from hubbound.install.receipt import Receipt, receipt_for
from hubbound.install.sharing import sharing_findings
from hubbound.install.state import Installed, State
from hubbound.install.store import Store
from hubbound.install.switches import disabled_in
from hubbound.machine import Machine
from hubbound.provider.adapter import Adapter
from hubbound.provider.site import Finding
from hubbound.provider.status import Status, status_of, why_skipped
from hubbound.registry.origin import Fetched


class Installer:
    """Puts fetched artifacts into one store, for `providers` and those that already hold them."""

    def __init__(
        self,
        store: Store,
        adapters: Mapping[str, Adapter],
        found: dict[str, Fetched],
        providers: list[str],
    ) -> None:
        self.store, self.adapters, self.found, self.providers = store, adapters, found, providers
        self._receipts: dict[str, Receipt] = {}
        self._statuses: dict[str, list[Status]] = {}
        self._ok = True

    def run(self, seen: State, *, dry_run: bool, strict: bool, force: bool, yes: bool) -> Outcome:
        """`seen` is the store as it was before the lock was taken."""
        if not (yes or dry_run):
            self._confirm_remote(seen)

        def approve(plan: Plan) -> bool:
            self._statuses = {name: self._statuses_of(name, plan) for name in self.found}
            every = [status for statuses in self._statuses.values() for status in statuses]
            self._ok = not strict or all(status.status == "installed" for status in every)
            if not self._receipts or not self._ok:
                return False
            if not force:
                self._refuse_another_signer(plan.state)
            self._refuse_overwriting(plan, force)
            if plan.configs.woken and not (yes or dry_run):
                confirm_waking(self.store.machine, plan.configs.woken)
            return not dry_run

        plan = change(self.store, self.adapters, lambda state: self._goal(state, force), approve)
        artifacts = [self._outcome(name, plan.state.receipts.get(name)) for name in self.found]
        if not self._receipts:
            return Outcome(self.store.scope, self._ok, dry_run, False, artifacts)
        outcome = outcome_of(plan, dry_run, self._notes(plan), self._ok)
        return replace(outcome, artifacts=artifacts)

    def _goal(self, state: State, force: bool) -> Goal:
        wanted, self._receipts = state.installed(), {}
        for name, item in self.found.items():
            if holders := [p for p in self._asked(name, state) if self._takes(p, item)]:
                self._receipts[name] = receipt_for(item, holders)
                wanted[name] = Installed(self._receipts[name], item.artifact.files)
        providers = {provider for name in self.found for provider in self._asked(name, state)}
        return Goal(wanted, list(self._receipts), force, refresh=True, providers=providers)

    def _asked(self, name: str, state: State) -> list[str]:
        old = state.receipts.get(name)
        earlier = old or (state.old_routes().get(name) if name in state.damaged else None)
        return sorted({*self.providers, *(earlier.providers if earlier else ())})

    def _takes(self, provider: str, item: Fetched) -> bool:
        """A provider that this HubBound does not know keeps what a teammate gave it."""
        adapter, hooks = self.adapters.get(provider), item.artifact.manifest.hooks
        return not adapter or not all(why_skipped(adapter, self.store.scope, h) for h in hooks)

    def _statuses_of(self, name: str, plan: Plan) -> list[Status]:
        item, statuses = self.found[name], []
        flaws = {
            hook.entrypoint: _flaws(item, hook, self.store.machine)
            for hook in item.artifact.manifest.hooks
        }
        for provider in filter(self.adapters.__contains__, self._asked(name, plan.state)):
            for hook in item.artifact.manifest.hooks:
                found = [
                    *plan.configs.findings,
                    *(Finding(provider, "fault", *f) for f in flaws[hook.entrypoint]),
                ]
                statuses.append(status_of(self.adapters[provider], self.store.scope, hook, found))
        return statuses

    def _refuse_another_signer(self, state: State) -> None:
        """A teammate who named no signers still has the receipt's to go by."""
        for name, item in self.found.items():
            old = state.receipts.get(name)
            is_new = old and old.signer and old.signer not in item.signers and not item.is_vouched
            if old and is_new and item.origin.kind == "registry":
                raise HubBoundError(
                    f"{name} {item.artifact.manifest.version} is not signed "
                    f"by {old.signer}, who signed {old.version}.",
                    "if that is expected, name the new key with "
                    "`registry add --signer`, or add --force.",
                )

    def _refuse_overwriting(self, plan: Plan, force: bool) -> None:
        for name in self._receipts.keys() & plan.state.damaged.keys():
            if not force:
                raise HubBoundError(
                    f"the receipt of {name} is damaged: {plan.state.damaged[name]}.",
                    "restore it from git, or add --force to replace the artifact.",
                )
        parts = [plan.support, *(plan.artifacts[name] for name in self._receipts)]
        edited = [
            self.store.machine.show(self.store.path / p) for part in parts for p in part.edited
        ]
        if edited:
            raise HubBoundError(
                f"you have edited or added {', '.join(edited)}, which would be overwritten.",
                "copy your changes elsewhere, then add --force.",
            )

    def _confirm_remote(self, seen: State) -> None:
        details = []
        for name, item in self.found.items():
            old = seen.receipts.get(name)
            if item.is_remote and not (old and old.digest == item.digest):
                manifest = item.artifact.manifest
                signed = f"signed by {item.signer}" if item.signer else "not signed"
                details.append(f"{name} {manifest.version} from {item.origin}, {signed}")
                details += [
                    f"  runs {hook.entrypoint} on {hook.trigger}" for hook in manifest.hooks
                ]
                details.append(f"  files: {', '.join(manifest.files)}")
        question = "Install? Hooks run with your rights; --dry-run shows their code."
        if details and self.store.machine.listener.confirm(question, details) is False:
            raise HubBoundError("declined. Nothing was changed.", "read the code with --dry-run.")

    def _notes(self, plan: Plan) -> list[str]:
        notes = [
            f"{name}: {text}"
            for name, item in self.found.items()
            for text in [
                *item.warnings,
                *(p for p in item.artifact.warnings if p.key.endswith("tools")),
            ]
        ]
        notes += [f"this wakes the dormant hook `{command}`" for command in plan.configs.woken]
        notes += [
            f"{name} is disabled for you: run `hubbound enable {name}`"
            for name in sorted(disabled_in(self.store) & self._receipts.keys())
        ]
        if self.store.project not in (None, self.store.machine.cwd.resolve()):
            notes.append(f"the project root is {self.store.project}")
            notes += [
                site.file.note.rstrip(".") for site, _ in plan.configs.registered if site.file.note
            ]
        return notes + [sentence(f) for f in sharing_findings(plan, self._receipts.values())]

    def _outcome(self, name: str, old: Receipt | None) -> ArtifactOutcome:
        new = self._receipts.get(name) if self._ok else None
        return ArtifactOutcome(
            name=name,
            version=self.found[name].artifact.manifest.version,
            path=self.store.machine.show(self.store.path / "hooks" / name) if new else "",
            providers=new.providers if new else old.providers if old else [],
            statuses=self._statuses[name],
            previous_version=old.version if old else "",
            changes=_changes(old, new) if old and new else [],
        )


def confirm_waking(machine: Machine, commands: list[str]) -> None:
    """Ask before switching on someone else's hooks. With nobody to ask, refuse."""
    lead = "enabling command hooks would also wake these dormant hooks"
    details = [f"{lead.capitalize()}:", *(f"  {command}" for command in commands)]
    if not machine.listener.confirm("Enable them?", details):
        hint = "remove them, or add --yes to let them run."
        raise HubBoundError(f"{lead}: {'; '.join(commands)}.", hint)


def _flaws(item: Fetched, hook: Hook, machine: Machine) -> list[tuple[str, str]]:
    """Why a hook would fail in any provider, each with its fix."""
    flaws = [(text, "add it to files") for text in item.lacking]
    if program := missing_interpreter(item.artifact.files[hook.entrypoint], machine):
        flaws.append((f"it needs {program}, which is not on PATH", "install it"))
    return flaws


def _changes(old: Receipt, new: Receipt) -> list[str]:
    changes = []
    for key in ("trigger", "hook_category", "on_error"):
        before, after = (sorted({getattr(hook, key) for hook in r.content}) for r in (old, new))
        if before != after:
            changes.append(f"{key} changes from {', '.join(before)} to {', '.join(after)}")
    if old.constraint and old.constraint != new.constraint:
        changes.append(
            f"the constraint changes from {old.constraint} to {new.constraint or 'none'}"
        )
    if dropped := sorted({*old.providers} - {*new.providers}):
        changes.append(
            f"it leaves {', '.join(dropped)}, and a later upgrade will not bring it back"
        )
    if old.signer and old.signer != new.signer:
        changes.append(f"the signer changes from {old.signer} to {new.signer or 'nobody'}")
    if old.version == new.version and old.digest != new.digest:
        changes.append("the content changes, but not the version")
    return changes
