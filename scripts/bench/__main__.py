"""Print the tables of docs/internals/performance.md. Name sections to run only those."""

import json
import os
import socket
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from scripts.bench.measure import Job, medians
from scripts.bench.work import GUARDS, QUICK, Bench, payload, write_call

KB, MB = 1024, 1024 * 1024
SLOW = "#!/bin/sh\nsleep 0.1\n"
BUDGETS = {
    "one": "1.55 (aim 1.25)",
    "ten": "2.1 (aim 1.6)",
    "one of 100": "1.15",
    "slow": "0.2",
    "large": "2.2, 30 MB",
    "system": "3.5 (aim 1.6)",
    "staged": "3.5",
    "guards": "2.2 (aim 1.6)",
    "rules": "1.9 (aim 1.5)",
    "rules and guards": "2.5 (aim 1.8)",
    "200 rules": "1.2",
    "install": "14 (aim 9)",
    "install 100": "26 (aim 14)",
    "install 1000": "10, 150 MB",
    "replay": "100 s",
    "yaml 2": "1.25",
    "yaml 20": "1.5",
    "yaml 200": "3",
}
READING = "#!/bin/sh\nexec cat >/dev/null\n"
YAML_ITEM = "k{0}:\n  name: some value {0}\n  list: [1, 2]\n"
TOML_ITEM = '[k{0}]\nname = "some value {0}"\nlist = [1, 2]\n'


def row(*cells: str | float) -> None:
    """One line of a Markdown table."""
    print(f"| {' | '.join(map(_text, cells))} |", flush=True)


def _text(cell: str | float) -> str:
    if isinstance(cell, str):
        return cell
    if cell < 5:
        return f"{cell:.2f}"
    return f"{cell:.1f}"


def head(*cells: str) -> None:
    """The top of a table."""
    print()
    row(*cells)
    row(*["---"] * len(cells))


def events(bench: Bench) -> None:
    """The dispatcher's cost."""
    others = [bench.artifact(tools=["write"]) for _ in range(99)]
    jobs = {
        "floor": bench.job("sh", "-c", "python3 -I -S -c pass"),
        "one": bench.event([bench.artifact()]),
        "ten": bench.event([bench.artifact() for _ in range(10)]),
        "hundred": bench.event([bench.artifact(), *others]),
        "guards": bench.event(GUARDS),
        "commit": bench.event(GUARDS, payload("Bash", command="git commit -m done")),
        "discard": bench.event(GUARDS, payload("Bash", command="git reset --hard")),
        "masking": bench.masking_event(),
        "options": bench.event_with_options(),
        "wrapped": bench.event_behind_wrapper(),
        "small": bench.event([bench.artifact(READING)], write_call(KB)),
        "large": bench.event([bench.artifact(READING)], write_call(MB)),
        "system": bench.system_event(is_compiled=True),
        "staged": bench.system_event(is_compiled=False),
        "apm one": bench.bare_hooks(QUICK, 1),
        "apm ten": bench.bare_hooks(QUICK, 10),
    }
    ms = medians(jobs, 200)
    slower = {
        "floor": jobs["floor"],
        "safety net": bench.safety_net_event(),
        "one": bench.agentseam_event(),
        "ten": bench.agentseam_event(count=10),
        "small": bench.agentseam_event(write_call(KB)),
        "large": bench.agentseam_event(write_call(MB)),
    }
    seam = medians(slower, 15)
    slow = medians(
        {
            "ours": bench.event([bench.artifact(SLOW) for _ in range(10)]),
            "serial": bench.bare_hooks(SLOW, 10),
        },
        7,
    )
    floor = f"`sh -c 'python3 -I -S -c pass'` ({ms['floor']:.1f} ms)"
    head("Event", "Against", "HubBound", "Budget", "apm", "agentseam")
    for key, work in (("one", "One `sh` hook"), ("ten", "Ten `sh` hooks")):
        row(
            work,
            floor if key == "one" else "the same",
            ms[key] / ms["floor"],
            BUDGETS[key],
            ms[f"apm {key}"] / ms["floor"],
            seam[key] / seam["floor"],
        )
    row(
        "One hook, `python3` behind a 95 ms wrapper",
        "the same",
        ms["wrapped"] / ms["floor"],
        "",
        "",
        "",
    )
    row(
        "100 artifacts installed, one matching",
        "one installed",
        ms["hundred"] / ms["one"],
        BUDGETS["one of 100"],
        "",
        "",
    )
    row("One hook with four options", "one without", ms["options"] / ms["one"], "", "", "")
    row(
        "Ten hooks of 100 ms",
        "one after another",
        slow["ours"] / slow["serial"],
        BUDGETS["slow"],
        "",
        "",
    )
    large = f"{ms['large'] / ms['small']:.2f}, {jobs['large'].megabytes():.0f} MB"
    row("A 1 MB event", "a 1 KB event", large, BUDGETS["large"], "", seam["large"] / seam["small"])
    for key, work in (("system", "One hook in system scope"), ("staged", "The same, uncompiled")):
        row(work, floor, ms[key] / ms["floor"], BUDGETS[key], "", "")
    head("Guards", "Against", "HubBound", "Budget", "cc-safety-net")
    peer = seam["safety net"] / seam["floor"]
    row("Both, on `git status --short`", floor, ms["guards"] / ms["floor"], BUDGETS["guards"], peer)
    for key, work in (
        ("discard", "Both, on a `git reset --hard` that loses nothing"),
        ("commit", "Both, on a `git commit`"),
        ("masking", "`mask-secrets`, on 10 KB of output"),
    ):
        row(work, "the same", ms[key] / ms["floor"], "", "")


def rules(bench: Bench) -> None:
    """What rules add to a shell call that none of them matches."""
    jobs = {
        "floor": bench.job("sh", "-c", "python3 -I -S -c pass"),
        "ten": bench.event_with_rules(10),
        "guards": bench.event_with_rules(10, GUARDS),
        "many": bench.event_with_rules(200),
    }
    ms = medians(jobs, 200)
    floor = f"`sh -c 'python3 -I -S -c pass'` ({ms['floor']:.1f} ms)"
    head("Rules", "Against", "HubBound", "Budget")
    row("Ten, on `git status --short`", floor, ms["ten"] / ms["floor"], BUDGETS["rules"])
    both = ms["guards"] / ms["floor"]
    row("The same, with both guards", "the same", both, BUDGETS["rules and guards"])
    row("200", "ten", ms["many"] / ms["ten"], BUDGETS["200 rules"])


def installs(bench: Bench) -> None:
    """The command's cost."""
    artifacts = [bench.artifact() for _ in range(1000)]
    jobs = {
        "floor": bench.python("hubbound"),
        "one": bench.install(artifacts[:1]),
        "hundred": bench.install(artifacts[:100]),
        "agentseam": bench.agentseam_install(many=False),
        "apm": bench.apm_install(1),
    }
    ms = medians(jobs, 41)
    thousand = bench.install(artifacts)
    more = medians(
        {
            "hundred": jobs["hundred"],
            "thousand": thousand,
            "agentseam": bench.agentseam_install(many=True),
        },
        5,
    )
    apm = medians({"hundred": bench.apm_install(100)}, 1, warm_up=False)["hundred"]
    floor = ms["floor"]
    head("Install", "Against", "HubBound", "Budget", "apm", "agentseam")
    row(
        "One artifact, nine providers",
        f"`python -c pass` ({floor:.1f} ms)",
        ms["one"] / floor,
        BUDGETS["install"],
        ms["apm"] / floor,
        ms["agentseam"] / floor,
    )
    row(
        "100 artifacts",
        "the same",
        ms["hundred"] / floor,
        BUDGETS["install 100"],
        apm / floor,
        more["agentseam"] / floor,
    )
    row(
        "1,000 artifacts",
        "100",
        f"{more['thousand'] / more['hundred']:.1f}, {thousand.megabytes():.0f} MB",
        BUDGETS["install 1000"],
        "",
        "",
    )


def configs(bench: Bench) -> None:
    """Each command's time with a YAML config, divided by its time with the same values in TOML."""
    head("YAML against TOML", "`install`", "`uninstall`", "`sync`", "`doctor`", "`list`", "Budget")
    for kilobytes in (2, 20, 200):
        numbers = range(kilobytes * KB // len(YAML_ITEM.format(1000)))
        in_yaml = "hooks_auto_accept: true\n" + "".join(map(YAML_ITEM.format, numbers))
        in_toml = "".join(map(TOML_ITEM.format, numbers))
        yaml = bench.config_life("hermes", ".hermes/config.yaml", in_yaml)
        toml = bench.config_life("kimi", ".kimi-code/config.toml", in_toml)
        times = [medians({"yaml": yaml[name], "toml": toml[name]}, 7) for name in yaml]
        ratios = [ms["yaml"] / ms["toml"] for ms in times]
        row(f"{kilobytes} KB", *ratios, BUDGETS[f"yaml {kilobytes}"])


def replays(bench: Bench) -> None:
    """`replay` through both guards. Each runs once, since it is long."""
    head("Replay", "Transcripts", "Time", "Memory", "Budget")
    for calls, sessions in ((1000, 10), (10_000, 100), (10_000, 1)):
        job = bench.replay(calls, sessions)
        size = sum(path.stat().st_size for path in Path(job.env["HOME"]).rglob("*.jsonl"))
        seconds, megabytes = job.seconds_and_megabytes()
        work = f"{calls:,} calls in {sessions} session{'s' * (sessions > 1)}"
        budget = BUDGETS["replay"] if calls == 10_000 else ""
        row(work, f"{size / MB:.0f} MB", f"{seconds:.1f} s", f"{megabytes:.0f} MB", budget)


def growth(bench: Bench) -> None:
    """Time and memory at a size and at ten times that size."""

    def config(size: int) -> dict[str, str]:
        rules = [f"Bash(tool-{number} --flag:*)" for number in range(size // 36)]
        return {".claude/settings.json": json.dumps({"permissions": {"allow": rules}}, indent=2)}

    def odd_config(layout: str, item: Callable[[int], str]) -> Callable[[int], Job]:
        def job(megabytes: int) -> Job:
            count = megabytes * MB // (len(item(10_000)) + 1)
            text = layout % ",".join(map(item, range(count)))
            return bench.install([bench.artifact()], {".claude/settings.json": text})

        return job

    def handler(number: int) -> str:
        return json.dumps({"hooks": [{"type": "command", "command": f"echo {number}"}]})

    def globs(count: int) -> Job:
        folder = bench.artifact(extra={f"data/{number}-a.txt": "" for number in range(count)})
        manifest = json.loads((folder / "hubbound.json").read_text())
        manifest["files"] = ["hook.sh", *(f"data/{number}-*.txt" for number in range(count))]
        (folder / "hubbound.json").write_text(json.dumps(manifest))
        return bench.install([folder])

    def files(count: int) -> dict[str, str]:
        return {f"data/{number}.txt": "some text\n" * 1000 for number in range(count)}

    kinds: dict[str, Callable[[int], Job]] = {
        "Install into a config of 1 MB": lambda n: bench.install(
            [bench.artifact()], config(n * MB)
        ),
        "The same, of empty arrays": odd_config('{"x": [%s]}', lambda _: "[]"),
        "The same, of handlers": odd_config('{"hooks": {"PreToolUse": [%s]}}', handler),
        "The same, of keys": odd_config("{%s}", lambda n: f'"k{n}": 1'),
        "The same, of comments": odd_config("{/*%s*/}", lambda _: "*/\n// a comment\n/*"),
        "Install 500 files, each by a glob": lambda n: globs(n * 500),
        "Install 500 files, 5 MB": lambda n: bench.install([bench.artifact(extra=files(n * 500))]),
        "An event of 5 MB": lambda n: bench.event(
            [bench.artifact(READING)], write_call(n * 5 * MB)
        ),
        "Hook output of 100 KB": lambda n: bench.event(
            [bench.artifact(f"#!/bin/sh\nyes | head -c {n}00000\n")]
        ),
    }
    head("Work", "At that size", "At ten times the size")
    for name, make in kinds.items():
        jobs = {"small": make(1), "large": make(10)}
        ms = medians(jobs, 3)
        row(name, *(f"{ms[key]:.0f} ms, {job.megabytes():.0f} MB" for key, job in jobs.items()))


if __name__ == "__main__":
    if [name for _, name in socket.if_nameindex()] != ["lo"]:  # the other tools get no network
        unshare = ["unshare", "-n" if os.geteuid() == 0 else "-rn"]
        os.execvp("unshare", [*unshare, sys.executable, "-m", "scripts.bench", *sys.argv[1:]])
    sections = {
        "events": events,
        "rules": rules,
        "installs": installs,
        "configs": configs,
        "replays": replays,
        "growth": growth,
    }
    for name in sys.argv[1:] or sections:
        with tempfile.TemporaryDirectory(prefix="hubbound-bench-") as scratch:
            sections[name](Bench(Path(scratch)))
