"""list, show, providers, enable and disable."""

from typing import Any

import click

from hubbound import api
from hubbound.artifact.manifest import TRIGGERS
from hubbound.cli import options
from hubbound.cli.installing import print_statuses
from hubbound.cli.terminal import machine, report, say, table

_LETTERS = {"block": "B", "context": "C", "approve": "A", "ask": "Q", "rewrite": "R"}
_LEVELS = {"run": "run for real", "source": "read in source", "documented": "documented only"}
LEGEND = (
    "B block (on a stop: keep working), C context, A approve, Q ask, R rewrite, o observes only, "
    "! not known to fire, - skipped. Lower case or ?: untested in an agent that was run for real."
)


@options.command("list", "hubbound list --scope user")
@options.any_scope
def list_installed(**flags: Any) -> int:
    """List the installed artifacts."""

    def render(rows: list[api.Listed]) -> None:
        head = ["NAME", "VERSION", "SCOPE", "TRIGGERS", "PROVIDERS", ""]
        body = [
            [
                r.name,
                r.version,
                r.scope,
                ", ".join(r.triggers),
                ", ".join(r.providers),
                f"damaged receipt: {r.problem}" if r.problem else "" if r.enabled else "disabled",
            ]
            for r in rows
        ]
        table([head, *body] if rows else [["nothing is installed; see `hubbound search`"]])

    return report(api.list_installed(**flags, machine=machine()), render)


@options.command(
    "show", "hubbound show protect-paths", "hubbound show 'guard==1.2.0' --registry team"
)
@click.argument("source", shell_complete=options.sources)
@options.providers
@options.scope
@options.registry
def show(source: str, **flags: Any) -> int:
    """Show what an artifact holds and would do, without installing it."""

    def render(shown: api.Shown) -> None:
        manifest = shown.manifest
        say(
            f"{manifest.name} {manifest.version}"
            + f": {manifest.description}" * bool(manifest.description)
        )
        rows = [
            ["source", str(shown.source)],
            ["digest", shown.digest],
            ["signer", shown.signer or "none"],
        ]
        for hook in manifest.hooks:
            tools = f" for {', '.join(hook.tools)}" * bool(hook.tools)
            when = f" when {' or '.join(hook.when.command + hook.when.paths)}" if hook.when else ""
            manner = "in the background" if hook.background else f"on_error {hook.on_error}"
            facts = f"{hook.hook_category}, {hook.timeout:g} s, {manner}"
            rows.append(["hook", f"{hook.entrypoint} on {hook.trigger}{tools}{when} ({facts})"])
        table([*rows, *(["file", path] for path in shown.files)], indent="  ")
        say()
        print_statuses(shown.statuses)

    return report(api.show(source, **flags, machine=machine()), render)


@options.command("providers", "hubbound providers", "hubbound providers codex")
@click.argument("names", nargs=-1, shell_complete=options.provider_names)
def providers(names: tuple[str, ...]) -> int:
    """Show what each agent can do, and how that is known."""

    def render(infos: list[api.ProviderInfo]) -> None:
        table([["PROVIDER", "AGENT", "FOUND", "SCOPES", "EVIDENCE"], *map(_summary, infos)])
        say()
        table(ability_rows(infos))
        say()
        say(LEGEND)
        for info in infos if names else ():
            say()
            table([[scope, path] for scope, path in info.scopes.items()])
            table([t, e.name, e.silent or e.gap] for t, e in info.events.items())
            table([trigger, "skipped", reason] for trigger, reason in info.skipped.items())

    return report(api.providers(names, machine=machine()), render)


def evidence_of(info: api.ProviderInfo) -> str:
    """How a provider's facts are known, in a few words."""
    version = info.evidence.version
    return _LEVELS[info.evidence.level] + f" ({version})" * bool(version)


def ability_rows(infos: list[api.ProviderInfo]) -> list[list[str]]:
    """Trigger by provider by ability."""

    def cell(info: api.ProviderInfo, trigger: str) -> str:
        event = info.events.get(trigger)
        if event is None or event.silent:
            return "!" if event else "-"
        letters = [
            v.lower() if k in event.untested else v for k, v in _LETTERS.items() if k in event.can
        ]
        return ("".join(letters) or "o") + "?" * ("fires" in event.untested)

    body = [[trigger, *(cell(info, trigger) for info in infos)] for trigger in TRIGGERS]
    return [["trigger", *(info.name for info in infos)], *body]


def _summary(info: api.ProviderInfo) -> list[str]:
    return [
        info.name,
        info.title,
        "yes" if info.detected else "no",
        ", ".join(info.scopes),
        evidence_of(info),
    ]


@options.command("enable", "hubbound enable my-guard")
@click.argument("name", shell_complete=options.installed_names)
@options.any_scope
def enable(name: str, **flags: Any) -> int:
    """Switch a disabled artifact on again."""
    return report(api.enable(name, **flags, machine=machine()), _switched)


@options.command("disable", "hubbound disable my-guard")
@click.argument("name", shell_complete=options.installed_names)
@options.any_scope
def disable(name: str, **flags: Any) -> int:
    """Switch an artifact off for you, changing no committed file."""
    return report(api.disable(name, **flags, machine=machine()), _switched)


def _switched(rows: list[api.Listed]) -> None:
    for row in rows:
        say(
            f"{row.name} is {'enabled' if row.enabled else 'disabled'} for you in {row.scope} scope"
        )
