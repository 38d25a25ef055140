"""No secret reaches a file that git would commit. Every secret here is made up."""

import json
import zipfile

import pytest

from hubbound.artifact.secret_shapes import kind_of_secret
from hubbound.artifact.secrets import secrets_in
from tests.importing.support import plugin, settings
from tests.safety import TOKEN, WEBHOOK, staged_with, with_manifest
from tests.world import GUARD, LIBRARY

KEY = b"9f8e7d6c5b4a39281706f5e4d3c2b1a0"
UUID = "3f2504e0-4f89-41d3-9a0c-0305e82c3301"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("address", WEBHOOK),
        ("address", f"https://acme.webhook.office.com/webhookb2/{UUID}@{UUID}/IncomingWebhook"),
        ("address", "https://chat.example.com/hooks/x8f3k2m9q1w7e5r4t6y0u3i2op"),
        ("address", f"https://open.feishu.cn/open-apis/bot/v2/hook/{UUID}"),
        ("address", "https://hooks.slack.com/triggers/T012/345/" + "9f8e7d6c" * 4),
        ("address", "https://hooks.zapier.com/hooks/catch/123456/3abcde7/"),
        ("address", "https://chat.googleapis.com/v1/spaces/A/messages?token=" + "x9Yz" * 8),
        ("webhookUrl", "https://example.com/in/k3j4h5g6f7d8s9"),
        ("db-password", "swordfish"),
        ("PGPASSWORD", "swordfish"),
        ("smtp_pass", "swordfish"),
        ("token", UUID),
        ("apiKey", "0123456789abcdef"),
        ("client-secret-prod", "swordfish"),
        ("headers", "Authorization: Bearer " + "x9Yz" * 8),
        ("command", "DB_PASSWORD=Tr0ub4dor-and-3 make test"),
    ],
)
def test_these_are_secrets(name, value):
    assert kind_of_secret(name, value)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("max-tokens", "4096"),
        ("token-file", "secrets/token2.txt"),
        ("token-env", "GITHUB_TOKEN"),
        ("password-pattern", "^.{8,}$"),
        ("token", "$GITHUB_TOKEN"),
        ("token", ""),
        ("credentials", "~/.aws/credentials"),
        ("sort-key", "name"),
        ("first-pass", "lint"),
        ("on-secret", "block"),
        ("webhook", "http://localhost:8080/hook"),
        ("docs", "https://github.com/acme/hooks/blob/" + "9f8e7d6c" * 5 + "/README.md"),
    ],
)
def test_these_are_not(name, value):
    assert not kind_of_secret(name, value)


@pytest.mark.parametrize(
    ("path", "data", "is_secret"),
    [
        ("a.sh", b"export DB_PASSWORD=Tr0ub4dor-and-3\r\n", True),
        ("a.json", json.dumps({"api-key": UUID}).encode(), True),
        ("a.yml", f"auth_token: {UUID}".encode(), True),
        ("a.ps1", f"$t = '{TOKEN}'".encode("utf-16"), True),
        ("a.py", b'token = os.environ.get("API_TOKEN", "%s")' % KEY, True),
        ("a.py", b'API_KEY: str = "%s"' % KEY, True),
        ("a.py", b'os.environ["API_KEY"] = "%s"' % KEY, True),
        ("a.py", b"run(\"curl -H 'X-Api-Key: %s'\")" % KEY, True),
        ("a.js", b'const key = process.env.API_KEY || "%s";' % KEY, True),
        ("a.sh", b'TOKEN="${API_TOKEN:-%s}"' % KEY, True),
        ("a.sh", b"curl -s -u admin:Xk9mQ2vL8pRw localhost", True),
        ("a.sh", b"curl -u admin:a1b2c localhost", True),
        ("a.sh", b"curl -u admin:test9Xk2mQ localhost", True),
        ("a.sh", b"curl -u admin:prod2-xkcd localhost", True),
        ("a.sh", b"curl -u 'admin:Xk9mQ2$VL8' localhost", True),
        ("a.sh", b"tool --token %s" % KEY, True),
        ("a.xml", b"<password>Xk9mQ2vL8pRw</password>", True),
        ("conf/token.txt", KEY + b"\n", True),
        ("api.key", KEY, True),
        ("rules.sha256", KEY, False),
        ("a.md", b"Find the token %s in the log." % KEY, False),
        ("a.sh", b"DB=postgres://postgres:postgres@localhost/a; docker run -u 1000:1000", False),
        (".env", b"SIGNING=Zq7vK2m9Xw", True),
        (".netrc", b"machine a password b", True),
        (".env", b"# settings\nLEVEL=2\nMODE=strict\n", False),
        ("a.py", b"def f(token: OAuth2Token | None): token = oauth2client", False),
        ("a.sh", b'TOKEN=$(cat "$FILE")\nPASSWORD="${DB_PASSWORD:-}"', False),
        ("a.md", b'password: "your-password-h3re"', False),
    ],
)
def test_a_file_is_judged_by_what_it_holds(path, data, is_secret):
    assert bool(list(secrets_in(path, data))) == is_secret


@pytest.mark.parametrize(
    "command",
    [
        "mysql -uroot -p{} app",
        "mysqldump -u root \\\r\n  -p'{}' app",
        "mysql -e 'use app; select 1' -p{}",
        'curl -H "Content-Type: text/plain; charset=utf-8" -u admin:{} localhost',
        "sshpass -p {} ssh host",
        'run(["sshpass", "-p", "{}", "ssh", host])',
        "docker login -u me -p {}",
        'mongosh -u app -p "{}"',
        "redis-cli -a {} ping",
        "sqlcmd -U sa -P {}",
        "ldapsearch -D cn=admin -w {}",
        "openssl enc -aes256 -pass pass:{}",
        "curl 'localhost/?a=1&b=2' --user 'admin:{}'",
    ],
)
def test_a_password_in_a_command_is_a_secret_and_a_variable_is_not(command):
    for word, is_secret in (("Tr0ub4dor9xQ", True), ("P@s5w0rd!x", True), ("$PHRASE_2a", False)):
        assert bool(list(secrets_in("a.sh", command.format(word).encode()))) == is_secret


@pytest.mark.parametrize(
    "command",
    [
        "mysql -u root -p db2prod",
        "docker run --name mongo -p 27017:27017/tcp mongo",
        "docker login && mkdir -p k8s2out",
    ],
)
def test_the_same_option_with_another_meaning_is_none(command):
    assert not list(secrets_in("a.sh", command.encode()))


def test_a_secret_option_is_refused_by_every_way_of_setting_it(world):
    names = ("webhook", "db-password", "max-tokens", "token-file")
    options = {name: {"type": "string", "default": ""} for name in names}
    folder = with_manifest(world.artifact(), options=options)
    world.run("install", folder, "-p", "bob", "--set", "max-tokens=9", "--set", "token-file=a/b")
    for word in (f"webhook={WEBHOOK}", "db-password=swordfish"):
        value = word.partition("=")[2]
        assert value not in world.fails("config", "guard", word)
        world.fails("install", folder, "--set", word)
        world.fails("export", folder, "--set", word, "--output", "plugin")
    options["db-password"]["default"] = "swordfish"
    assert "db-password" in world.fails("pack", with_manifest(folder, options=options))


@pytest.mark.parametrize(
    "keys", [{"description": f"As in {TOKEN}."}, {"choices": [TOKEN]}], ids=["text", "choice"]
)
def test_a_secret_in_any_part_of_an_option_is_refused(world, keys):
    folder = with_manifest(world.artifact(), options={"account": {"type": "string", **keys}})
    for command in (("pack", folder), ("install", folder, "-p", "bob")):
        output = world.fails(*command)
        assert "a GitHub token" in output and TOKEN not in output


@pytest.mark.parametrize("kind", ["folder", "zip", "git"])
def test_an_install_of_any_source_refuses_a_secret_where_git_would_commit_it(world, kind):
    source = folder = world.artifact(files={"lib.sh": f"{LIBRARY}URL={WEBHOOK}\n"})
    if kind == "zip":
        source = world.root / "guard.zip"
        with zipfile.ZipFile(source, "w") as archive:
            for path in folder.iterdir():
                archive.write(path, path.name)
    elif kind == "git":
        world.commit(folder)
        source = f"git+file://{folder}"
    output = world.fails("install", source, "-p", "claude", "--force", "--yes")
    assert "lib.sh, line 2" in output and WEBHOOK[-20:] not in output
    world.write(world.store / "config.toml", f'[hooks.guard]\nsource = "{source}"\n')
    (world.project / ".bob").mkdir()
    assert "lib.sh, line 2" in world.fails("sync", "--yes")
    world.install(source, "claude", scope="local")
    assert not staged_with(world, WEBHOOK)


def test_a_users_store_takes_a_secret_unless_it_lies_in_a_repository(world):
    folder = world.artifact(files={"lib.sh": f"{LIBRARY}T={TOKEN}\n"})
    world.git("init", cwd=world.home)
    world.fails("install", folder, "-p", "bob", "--scope", "user")
    world.write(world.home / ".gitignore", ".local/\n")
    world.install(folder, "bob", scope="user")


def test_an_upgrade_brings_no_secret_in(world):
    world.install(world.artifact(), "bob")
    world.artifact(version="1.0.1", files={"lib.sh": f"{LIBRARY}T={TOKEN}\n"})
    assert "was not upgraded" in world.run("upgrade", status=1)
    assert not staged_with(world, TOKEN)


def test_an_import_leaves_out_an_ignored_secret_that_a_script_sources(world):
    world.write(".gitignore", "/.claude/hooks/.env\n/.claude/hooks/level.sh\n")
    world.write(".claude/hooks/.env", f"TOKEN={TOKEN}\n")
    world.write(".claude/hooks/level.sh", "LEVEL=1\n")
    script = '#!/bin/sh\n. "$(dirname "$0")/level.sh"\n. "$(dirname "$0")/.env"\n'
    world.write(".claude/hooks/notify.sh", script, 0o755)
    settings(world, PreToolUse=[("", {"command": "$CLAUDE_PROJECT_DIR/.claude/hooks/notify.sh"})])
    world.git("init")
    (made,) = world.json("import", ".claude/settings.json", "--output", "mine")["artifacts"]
    assert "level.sh" in made["files"] and not made["whole"] and ".env" in made["caveats"][0]
    assert "git ignores level.sh" in made["caveats"][-1]
    world.install("mine/notify", "bob")
    assert not staged_with(world, TOKEN)


def test_an_import_skips_a_handler_whose_command_or_script_holds_a_secret(world):
    world.write(".claude/hooks/a.sh", f"#!/bin/sh\nT={TOKEN}\n", 0o755)
    commands = [f"curl {WEBHOOK}", ".claude/hooks/a.sh", "echo done"]
    settings(world, Stop=[("", {"command": command}) for command in commands])
    _, output, _ = world.call("import", ".claude/settings.json", "--output", "mine", "--json")
    assert len(json.loads(output)["skipped"]) == 2 and len(json.loads(output)["artifacts"]) == 1
    written = "".join(path.read_text() for path in (world.project / "mine").glob("*/*"))
    assert WEBHOOK not in output + written and TOKEN not in output + written


@pytest.mark.parametrize("has_git", [True, False])
def test_a_plugin_is_installed_without_its_secrets_and_what_its_git_ignores(world, has_git):
    folder = plugin(world)
    world.write(folder / ".mcp.json", json.dumps({"env": {"GITHUB_TOKEN": TOKEN}}))
    world.write(folder / "customers.csv", "Ada\n")
    world.write(folder / ".gitignore", ".mcp.json\n*.csv\nlib/\n")
    if has_git:
        world.git("init", cwd=folder)
    world.install(folder, "bob")
    assert world.shell("bob", "ls").reason.startswith("no low")
    assert not staged_with(world, TOKEN)
    assert (world.store / "hooks/warden/customers.csv").exists() != has_git


def test_a_marked_false_alarm_is_installed(world):
    script = f"{GUARD}# {TOKEN} hubbound: allow-secret\n"
    world.install(world.artifact(script=script, files={"lib.sh": LIBRARY}), "bob")
    assert world.shell("bob", "forbidden").reason
