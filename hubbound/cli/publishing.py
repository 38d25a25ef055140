"""validate, pack, publish, yank, search and registry."""

import os
from typing import Any

import click

from hubbound import api
from hubbound.cli import options
from hubbound.cli.terminal import examples, machine, problems, report, say, table

_folder = click.argument("path", default=".", type=click.Path())


def _checked(checked: api.Checked, outcome: str) -> int:
    def render(checked: api.Checked) -> None:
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
    return _checked(
        done, f"{verb} {done.registry}" + f", signed by {done.signer}" * bool(done.signer)
    )


@options.command("yank", "hubbound yank my-guard 1.2.0 --registry team")
@click.argument("name")
@click.argument("version", default="")
@options.registry
@click.option("--undo", is_flag=True, help="Offer the version again.")
def yank(name: str, version: str, **flags: Any) -> int:
    """Hide a version from resolution. Exact pins keep working."""

    def render(done: api.Yanked) -> None:
        verb = "yanked" if done.yanked else "restored"
        say(f"{done.name} {done.version} {verb} in {done.registry}")

    return report(api.yank(name, version, **flags, machine=machine()), render)


@options.command("search", "hubbound search", "hubbound search git --registry team")
@click.argument("words", nargs=-1)
@options.registry
def search(words: tuple[str, ...], registry: str) -> int:
    """Find artifacts in the registries and among the built-in ones."""

    def render(matches: list[api.Match]) -> None:
        body = [[m.name, m.version, m.registry, m.description] for m in matches]
        table(
            [["NAME", "VERSION", "REGISTRY", "DESCRIPTION"], *body]
            if body
            else [["nothing matches"]]
        )

    return report(api.search(" ".join(words), registry=registry, machine=machine()), render)


def _registries(infos: list[api.RegistryInfo]) -> None:
    body = [[i.name, i.location, str(len(i.signers) or "any"), i.token_variable] for i in infos]
    table([["NAME", "LOCATION", "SIGNERS", "TOKEN FROM"], *body])


@options.command(
    "add",
    "hubbound registry add team git@example.com:team/hooks.git",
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
    help="Accept only what these keys signed.",
)
def _add(name: str, location: str, signers: tuple[str, ...]) -> int:
    """Add a folder, an HTTP(S) address, a git repository or an oci:// registry."""
    added = api.add_registry(name, location, signers=signers, machine=machine())
    return report(added, lambda info: _registries([info]))


@options.command("list", "hubbound registry list")
def _list() -> int:
    """List the registries."""
    return report(api.list_registries(machine=machine()), _registries)


@options.command("remove", "hubbound registry remove team")
@click.argument("name", shell_complete=options.registry_names)
def _remove(name: str) -> int:
    """Forget a registry. What was installed from it stays."""
    return report(api.remove_registry(name, machine=machine()), lambda _: say(f"{name} removed"))


registry_group = click.Group(
    "registry",
    [_add, _list, _remove],
    help="Add, list and remove registries.",
    epilog=examples("hubbound registry add team ./shared/hooks", "hubbound registry list"),
)
