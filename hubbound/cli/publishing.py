"""validate, pack, publish, yank, search and registry."""

import os
from typing import Any

import click

from hubbound import api
from hubbound.cli import options
from hubbound.cli.terminal import examples, machine, problems, report, say, table
from hubbound.commands.publish import Checked
from hubbound.commands.registry import RegistryInfo
from hubbound.commands.yank import Yanked
from hubbound.source.search import Match

_folder = click.argument("path", default=".", type=click.Path())


def _checked(checked: Checked, outcome: str) -> int:
    def render(checked: Checked) -> None:
        problems(checked.warnings)
        say(f"{checked.name} {checked.version} {outcome}")

    return report(checked, render)


@options.command("validate", "hubbound validate my-guard")
@_folder
def validate(path: str) -> int:
    """List every problem in an artifact, each with its fix."""
    return _checked(api.validate(path, machine=machine()), "is valid")


@options.command("pack", "hubbound pack my-guard --output dist")
@_folder
@options.output
def pack(path: str, output: str) -> int:
    """Write NAME-VERSION.zip: the same bytes for the same content."""
    here = machine()
    packed = api.pack(path, output=output, machine=here)
    return _checked(packed, f"→ {os.path.relpath(packed.path, here.cwd)} (sha256 {packed.digest})")


@options.command(
    "publish",
    "hubbound publish my-guard",
    "hubbound publish --registry team --sign ~/.ssh/id_ed25519",
)
@_folder
@options.registry
@click.option("--sign", metavar="KEY", type=click.Path(), help="Sign with this SSH key.")
def publish(path: str, registry: str, sign: str | None) -> int:
    """Publish a folder or a zip, by default to your own registry."""
    done = api.publish(path, registry=registry or "default", sign=sign, machine=machine())
    verb = "published to" if done.changed else "is already published in"
    outcome = f"{verb} {done.registry}"
    if done.signer:
        outcome += f", signed by {done.signer}"
    return _checked(done, outcome)


@options.command(
    "yank", "hubbound yank my-guard 1.2.0 --registry team --reason 'it blocks git pull'"
)
@click.argument("name")
@click.argument("version", default="")
@options.registry
@click.option("--reason", default="", help="Say why, to those who have it or ask for it.")
@click.option("--undo", is_flag=True, help="Offer the version again.")
def yank(name: str, version: str, **flags: Any) -> int:
    """Hide a version from resolution. Exact pins keep working."""

    def render(done: Yanked) -> None:
        verb = "yanked" if done.yanked else "restored"
        line = f"{done.name} {done.version} {verb} in {done.registry}"
        if done.reason:
            line += f": {done.reason}"
        say(line)

    return report(api.yank(name, version, **flags, machine=machine()), render)


@options.command("search", "hubbound search", "hubbound search git --registry team")
@click.argument("words", nargs=-1)
@options.registry
def search(words: tuple[str, ...], registry: str) -> int:
    """Find artifacts in the registries and among the built-in ones."""

    def render(matches: list[Match]) -> None:
        if not matches:
            say("nothing matches")
            return
        body = [[m.name, m.version, m.registry, m.description] for m in matches]
        table([["NAME", "VERSION", "REGISTRY", "DESCRIPTION"], *body])

    return report(api.search(" ".join(words), registry=registry, machine=machine()), render)


def _registries(infos: list[RegistryInfo]) -> None:
    rows = [["NAME", "SCOPE", "SIGNERS", "TOKEN FROM", "LOCATION"]]
    for info in infos:
        signers = str(len(info.signers) or "any")
        rows.append([info.name, info.scope, signers, info.token_variable, info.location])
    table(rows)


@options.command(
    "add",
    "hubbound registry add team git@example.com:team/hooks.git --scope project",
    "hubbound registry add corp oci://registry.example.com/hooks --signer release.pub",
)
@click.argument("name")
@click.argument("location")
@click.option(
    "--signer",
    "signers",
    metavar="PUBKEY",
    multiple=True,
    type=click.Path(),
    help="Accept only what the keys in this .pub or allowed-signers file signed.",
)
@options.user_scope
def _add(name: str, location: str, **flags: Any) -> int:
    """Add a folder, an HTTP(S) address, a git repository or an oci:// registry."""
    added = api.add_registry(name, location, **flags, machine=machine())
    return report(added, lambda info: _registries([info]))


@options.command("list", "hubbound registry list")
@options.any_scope
def _list(**flags: Any) -> int:
    """List the registries."""
    return report(api.list_registries(**flags, machine=machine()), _registries)


@options.command("remove", "hubbound registry remove team")
@click.argument("name", shell_complete=options.registry_names)
@options.any_scope
def _remove(name: str, **flags: Any) -> int:
    """Forget a registry. What was installed from it stays."""
    left = api.remove_registry(name, **flags, machine=machine())
    return report(left, lambda _: say(f"{name} removed"))


registry_group = click.Group(
    "registry",
    [_add, _list, _remove],
    help="Add, list and remove registries.",
    epilog=examples("hubbound registry add team ./shared/hooks", "hubbound registry list"),
)
options.directory_option(registry_group)
