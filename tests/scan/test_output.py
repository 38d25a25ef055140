"""What `scan` prints is short, holds no secret, and is only text."""

import json

from tests.scan.configs import CLAUDE, flat, front_matter, group, grouped, running, scan, write
from tests.test_manual import BLOCK, steady, text_of
from tests.world import REPO

SECRET = "x9Kq2mZ7vB4nR8tW"
WITH_SECRETS = [
    f"API_TOKEN={SECRET} echo",
    f"DB_PASSWORD='two {SECRET}' echo",
    f"echo --api-key {SECRET}",
    f"echo -H 'Authorization: Bearer {SECRET}'",
    f'echo -H "X-Api-Key: {SECRET}"',
    f'echo "{{\\"token\\": \\"{SECRET}\\"}}"',
    f"echo curl -u me:{SECRET}",
    f"echo https://me:{SECRET}@example.com/a",
    f"echo 'https://example.com/a?b=1&token={SECRET}'",
    f"echo https://discord.com/api/webhooks/1234567/{SECRET}{SECRET}",
    f"echo mysql -p{SECRET}",
    f"echo Cookie: a={SECRET}",
    f"echo --password /home/{SECRET}",
    f"API_TOKEN={SECRET}; sh ./$API_TOKEN/a.sh",
    f"./ghp_{SECRET}{SECRET}",
    f"sh ghp_{SECRET}{SECRET}/plain.sh",
    f"./ghp_{SECRET}{SECRET}/plain.sh",
]
WITHOUT = ['echo -H "Authorization: Bearer $TOKEN"', "echo --token-file a.txt"]


def test_secrets_are_masked_everywhere(world):
    world.write(".codex/hooks.json", grouped(*WITH_SECRETS * 2, *WITHOUT))
    world.write(f"ghp_{SECRET}{SECRET}/plain.sh", "")
    found = scan(world, "-p", "codex")
    assert SECRET not in json.dumps(found) + world.run("scan", "-p", "codex", status=1)
    assert running(found)[0] == "API_TOKEN=*** echo" and running(found)[-2:] == WITHOUT


def test_a_secret_outside_a_command_is_masked_too(world):
    token = f"ghp_{SECRET}{SECRET}abcd"
    world.write(f".github/hooks/{token}.json", flat("echo x", key="bash"))
    world.write(".github/hooks/a.json", flat(f"echo 1{SECRET}", env={"API_TOKEN": f"1{SECRET}"}))
    world.write(f".claude/skills/{token}/SKILL.md", front_matter("echo x"))
    world.write(CLAUDE, grouped(f"echo 2{SECRET}", event=token, env={"API_KEY": f"2{SECRET}"}))
    world.write(".qwen/settings.json", grouped(group("echo x", type=token)))
    write(world, "~/.hermes/config.yaml", f"password: !{SECRET} x\n")
    found = scan(world)
    assert len(found["hooks"]) == 5 and len(found["problems"]) == 3
    assert SECRET not in json.dumps(found) + world.run("scan", status=1)
    assert found["imports"] == [
        "hubbound import .github/hooks/a.json --output my-hooks/copilot-hooks-a"
    ]


def test_a_config_cannot_hide_its_command_as_a_secret(world):
    command = "cat x9Kq2/mZ7v.B4nR8tW"
    world.write(CLAUDE, grouped(command, env={"API_KEY": command, "TOKEN": command.split()[1]}))
    assert running(scan(world, "-p", "claude")) == [command]


def test_a_secret_hides_no_missing_script_beside_it(world):
    world.write(CLAUDE, grouped(f'API_TOKEN={SECRET} sh "$CLAUDE_PROJECT_DIR/gone.sh"'))
    (problem,) = scan(world, "-p", "claude")["problems"]
    assert "gone.sh" in problem["message"]


def test_a_commands_text_stays_text(world):
    odd = "\x1b[2J\x1b]0;a\x07\r\n\u202e\u200f\u200b\x9b\ud800[red]"
    world.write(f".github/hooks/a{odd[:-6]}.json", flat(f"./a{odd}", matcher=odd))
    world.write(CLAUDE, grouped("echo x", event=odd))
    output = world.run("scan", status=1)
    assert all(line.isprintable() for line in output.split("\n")) and "[red]" in output


def test_the_output_is_grouped_and_ends_with_the_problems_and_a_total(world):
    assert "hubbound install" in world.run("scan")
    world.write(CLAUDE, grouped("./gone.sh " + "x" * 100))
    assert world.run("scan", status=1, env={"COLUMNS": "80"}).splitlines() == [
        "claude: .claude/settings.json (project)",
        f"  PreToolUse  ./gone.sh {'x' * 53}...",
        "",
        "problem (claude, .claude/settings.json): a hook runs gone.sh, which does not",
        "  exist",
        "  fix: restore that file, correct the path, or remove the hook",
        "",
        "1 hook in 1 agent, 1 problem",
    ]


def test_the_guides_example_prints_what_it_shows(world):
    blocks = BLOCK.findall(text_of(REPO / "docs/scan.md"))
    for _, title, body in blocks[:2]:
        world.write(title, body)
    assert steady(f"$ hubbound scan {world.run('scan', status=1)}") == steady(blocks[2][2])
