"""A signer is trusted exactly where ssh-keygen would trust it."""

import os
import pty
import subprocess

import pytest

from tests.teams import new_key


@pytest.fixture
def key(world):
    """The key that signed guard 1.0.0 in the registry at ../hooks."""
    key = new_key(world, "key")
    world.run("publish", world.artifact(), "-r", "../hooks", "--sign", key)
    return key


def public(key):
    return key.with_suffix(".pub").read_text()


def trust(world, text, status=0):
    signers = world.write(world.root / "signers", text)
    return world.run("registry", "add", "team", "../hooks", "--signer", signers, status=status)


@pytest.mark.parametrize(
    "start",
    [
        "# ",
        "  #me@example.com ",
        'me valid-before="20200101" ',
        'valid-before="20200101" ',
        'me valid-after="29990101" ',
        'me namespaces="git" ',
        "me cert-authority ",
    ],
)
def test_a_key_that_is_commented_out_or_limited_is_not_trusted(world, key, start):
    trust(world, public(new_key(world, "other")) + start + public(key))
    assert "no signature by one of its signers" in world.fails("show", "guard")


@pytest.mark.parametrize("start", ["me,you ", '"a b" namespaces="git,hubbound" '])
def test_a_line_of_an_allowed_signers_file_is_trusted(world, key, start):
    trust(world, f"# the team\n\n{start}{public(key)}")
    assert world.json("show", "guard")["signer"].startswith("SHA256:")


def test_a_key_expires_after_it_was_added(world, key):
    trust(world, f'me valid-before="29990101" {public(key)}')
    world.run("show", "guard")
    settings = world.home / ".config/hubbound/config.toml"
    settings.write_text(settings.read_text().replace("29990101", "20200101"))
    assert "valid-before" in world.fails("show", "guard")


def test_a_file_with_no_usable_key_is_refused(world, key):
    assert "no SSH public key" in trust(world, f"# {public(key)}", status=1)
    assert "line 1" in trust(world, f"@revoked * {public(key)}", status=1)
    assert "is a private key" in trust(world, key.read_text(), status=1)


def test_an_authority_vouches_only_for_its_principals(world, key):
    authority = new_key(world, "authority")
    argv = ["ssh-keygen", "-q", "-s", authority, "-I", "id", "-n", "me@example.com", f"{key}.pub"]
    subprocess.run(argv, check=True)
    world.run(
        "publish", world.artifact(version="1.1.0"), "-r", "../hooks", "--sign", f"{key}-cert.pub"
    )
    trust(world, f"*@example.com cert-authority {public(authority)}")
    world.run("show", "guard")
    trust(world, f"*@example.org cert-authority {public(authority)}")
    assert "no signature by one of its signers" in world.fails("show", "guard")


def test_an_unsigned_folder_replaces_a_signed_artifact_only_with_force(world, key):
    world.run("install", "guard", "-r", "../hooks", "-p", "bob")
    folder = world.artifact(version="1.1.0")
    assert "who signed 1.0.0" in world.fails("install", folder)
    assert "to nobody" in world.run("install", folder, "--force")


@pytest.fixture(params=["is not installed", "is too old"])
def no_keygen(request, world):
    """Variables under which ssh-keygen is no use, and what is said of it."""
    if request.param == "is too old":
        script = "#!/bin/sh\necho 'unknown option -- Y\nusage: ssh-keygen [-q]' >&2\nexit 1\n"
        world.write(world.bin / "old/ssh-keygen", script, 0o755)
    path = f"{world.bin}:{world.bin}/old:{world.without_python()['PATH']}"
    return {"PATH": path}, f"ssh-keygen {request.param}"


def test_without_ssh_keygen_an_install_goes_on_where_no_signer_is_required(world, key, no_keygen):
    env, cause = no_keygen
    assert cause in world.run("install", "guard", "-r", "../hooks", "-p", "bob", env=env)
    assert '"signer": ""' in (world.store / "hooks/guard/hubbound-receipt.json").read_text()
    assert cause in world.fails("publish", world.artifact(), "--sign", key, env=env)


def test_lacking_ssh_keygen_is_no_way_round_a_signer(world, key, no_keygen):
    env, cause = no_keygen
    world.run("install", "guard", "-r", "../hooks", "-p", "bob")
    world.run("publish", world.artifact(version="1.1.0"), "-r", "../hooks", "--sign", key)
    for command in (["upgrade", "guard"], ["install", "guard==1.0.0"]):
        output = world.fails(*command, env=env)
        assert cause in output and "install OpenSSH" in output and "is not signed by" not in output
    trust(world, public(key))
    assert cause in world.fails("install", "guard", "--force", env=env)


@pytest.mark.system
def test_a_passphrase_is_asked_for_on_the_terminal_even_with_a_display(world):
    key = world.root / "key"
    subprocess.run(
        ["ssh-keygen", "-q", "-t", "ed25519", "-N", "open sesame", "-f", key], check=True
    )
    ours, theirs = pty.openpty()
    process = world.start(
        *("publish", world.artifact(), "--sign", key),
        stdin=theirs,
        env={"DISPLAY": ":999", "SSH_ASKPASS": "/bin/false"},
        preexec_fn=lambda: os.close(_take_terminal(theirs)),
    )
    os.close(theirs)
    shown = b""
    while b"passphrase" not in shown:
        shown += os.read(ours, 4096)
    os.write(ours, b"open sesame\n")
    output, _ = process.communicate()
    os.close(ours)
    assert "signed by SHA256:" in output


def _take_terminal(descriptor):
    os.setsid()
    return os.open(os.ttyname(descriptor), os.O_RDWR)
