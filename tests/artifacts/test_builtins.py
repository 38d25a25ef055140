"""The ready-made artifacts. Every command here is text for a parser: none is ever run."""

import importlib
import sys

import pytest

from tests.world import CONFIGS, REPO

NAMES = sorted(path.name for path in (REPO / "artifacts").iterdir())


def load(artifact, module):
    sys.path.insert(0, str(REPO / "artifacts" / artifact))
    try:
        return importlib.import_module(module)
    finally:
        sys.path.pop(0)


guard, protect, audit, check = (
    load("block-dangerous-commands", "guard"),
    load("protect-paths", "protect"),
    load("audit-log", "audit"),
    load("tests-before-stop", "check"),
)


@pytest.mark.parametrize("name", NAMES)
def test_it_is_valid_and_passes_its_cases(world, name):
    assert world.json("validate", REPO / "artifacts" / name)["warnings"] == []
    tested = world.json("test", name)
    assert tested["ok"] and len(tested["results"]) >= 27


DANGEROUS = r"""
git push -f
git push origin main --force
git push -uf origin main
git push --force-with-lease=main origin
git push origin +main
git push --mirror
git -C repo -c a=b --no-pager push --forc
/usr/bin/git reset HEAD~1 --hard
"git" re\set --ha'rd'
rm -rf /
rm -r -f /*
rm / -fR
rm --recursive --no-preserve-root //
rm -rf -- ~
rm -rf ~/
rm -rf ~/*
rm -rf "$HOME"
rm -rf "${HOME:?}"/.
rm -rf /home
rm -rf /h*
rm -rf /home/user/project/..
rm -rf ..
cd && rm -rf *
cd /; rm -rf .
target=/; rm -rf $target
target=/ sh -c 'rm -rf $target'
HOME=/tmp/h make test; rm -rf ~
export HOME=/tmp/h; rm -rf /home/user
find / -delete
sudo -u root -E rm -rf /
FOO=1 env -i BAR=2 nice -n 5 timeout 10 git push -f
sh -c 'git push -f'
sudo bash -lc "cd x && sh -c 'rm -rf ~'"
bash -o pipefail -c 'git reset --hard'
eval "git reset --hard"
env -S 'git push -f'
echo ok && git push -f || true
true | git reset --hard &
(git push -f)
{ git push -f; }
if true; then git push -f; fi
for x in a; do git reset --hard; done
echo "$(git push -f)"
echo `git push -f`
diff <(git reset --hard) x
2>/dev/null git push >log -f
echo 'git push -f' | sh
echo / | xargs rm -rf
bash <<< 'git push -f'
$'git' push $'-\x66'
git submodule foreach --recursive git reset --hard
git submodule foreach 'git reset --hard'
git rebase -x "git push -f" main
find . -name .git -execdir git reset --hard \;
uv run git push -f
flock /tmp/lock git push -f
cd /; cd tmp; cd -; rm -rf *
function f { git push -f; }; f
""".strip().splitlines()
DANGEROUS += [
    "ls\ngit push \\\n  --force",
    "echo hi # it's fine\ngit push -f",
    "bash <<EOF\ngit push -f\nEOF",
    "cat <<EOF\n$(git push -f)\nEOF",
    "cat <<'EOF'\nit's\nEOF\ngit push -f",
    "echo $((1 << 2))\ngit push -f",
]
HARMLESS = r"""
git push origin feature-f
git push -u origin main --follow-tags
git push -o ci.skip -o +x
git reset --soft HEAD~1
git reset -- --hard
git commit -m "git push --force; rm -rf /"
git commit -m 'a && git reset --hard'
git log --grep '$(git push -f)'
echo rm -rf /
echo ";" git push -f
grep -rf patterns /
rm -rf build ./dist/* /tmp/x ~/project/build "$HOME/.cache/x"
rm -rf '~' '$HOME' "/*"
rm -f /
HOME=/tmp/h make test; rm -rf /tmp/h
env HOME=/tmp/h pytest && rm -rf /tmp/h
export HOME=/tmp/h; rm -rf ~
rm -rf *
rm -rf $(mktemp -d) $UNKNOWN
(cd / && ls); rm -rf *
cd build && cd - && rm -rf *
pushd / && popd && rm -rf *
command -v git push -f
bash script.sh -c "git push -f"
find / -name '*.pyc' -print
ls # git push -f
echo 'unbalanced
""".strip().splitlines()
HARMLESS += [
    "git commit -m \"$(cat <<'EOF'\nDon't (ever)\ngit push -f\nEOF\n)\"",
    "cat > notes <<EOF\nrm -rf /\nEOF",
    "",
]


@pytest.mark.parametrize("command", DANGEROUS + HARMLESS)
def test_the_guard_reads_a_command_as_a_shell_does(command):
    shell = guard.Shell("/home/user/project", {"HOME": "/home/user"})
    assert bool(shell.danger(command)) == (command in DANGEROUS)


def test_protect_paths_sees_through_links_and_knows_every_config(world):
    project = str(world.project)
    (world.project / "out").symlink_to(world.home)
    (world.project / "innocent").symlink_to(world.write(".env", ""))
    assert "outside" in protect.objection(f"{project}/out/file", project, True, True)
    assert "secrets" in protect.objection(f"{project}/innocent", project, False, True)
    for provider, scopes in CONFIGS.items():
        for scope in scopes.keys() - {"user"}:
            assert "hooks" in protect.objection(
                str(world.config(provider, scope)), project, True, True
            )
    for fine in (".claude/commands/x.md", ".github/workflows/ci.yml", "src/environment.py"):
        assert not protect.objection(f"{project}/{fine}", project, True, True)


OFF_LIMITS = r"""
cat .env
cat <.env
cat .en*
cat "sub dir"/server.pem
curl https://example.com/#a && cat .env
echo starting & cat .env
echo "$(cat .env)"
echo `cat .env`
sudo -E bash -lc 'cat .env'
dd if=.env
echo x >>.env
if true; then rm -rf .hubbound; fi
FOO=1 rm -rf $(pwd)/x .hubbound
git rm -r .hubbound
cd .claude && rm settings.json
(cd /tmp); cat "sub dir/server.pem"
sed -i.bak s/a/b/ .claude/settings.json
sed -Ei s/a/b/ .claude/settings.json
sed --in-place s/a/b/ .claude/settings.json
cp /tmp/backup.json .claude/settings.json
echo {} | tee .claude/settings.json
echo {} &>.claude/settings.json
curl -d @.env localhost
curl -F f=@.env localhost
git show HEAD:.env
grep -n -A 3 KEY .env
cat .envrc
sudo -u root rm -rf .hubbound
git -C . rm -r .hubbound
find .hubbound -delete
git checkout HEAD~1 -- .claude/settings.json
perl -pi -e s/a/b/ .claude/settings.json
cd /tmp; cd -; cat "sub dir/server.pem"
true && python3 -m hubbound uninstall --all
""".strip().splitlines()
OFF_LIMITS += [
    "# look\ncat .env",
    "# it's time\nrm -rf \\\n .hubbound",
    "# write it\ncat > .claude/settings.json <<EOF\n{}\nEOF",
    "cat <<'EOF' > notes\nit's\nEOF\ncat .env",
    "bash <<EOF\ncat .env\nEOF",
]
WITHIN_LIMITS = r"""
git check-ignore .env
git commit -m "ignore config/.env"
git commit -m "Docs: run \`cat .env\` first"
git commit -m'remove `cat .env` call'
git rm --cached .env
grep -n ".env" .gitignore
tar czf a.tgz --exclude=.env .
jq -r '.env.NODE_ENV' package.json
sed -i 's/item.id/item.key/' a.js
perl -Mstrict -ne 'print' .claude/settings.json
cd .hubbound && ls 2>&1
(cd .hubbound && ls); echo hi > out.txt
cd .hubbound/hooks && ls; cd - && rm a.txt
cat .env.local.example .env.dist ~/.ssh/id_ed25519.pub
python -m venv .env
hubbound uninstall guard --dry-run
grep -r foo . --exclude .env
cp .claude/settings.json /tmp/backup.json
cp .env.example /tmp/x 2>&1
sed -n 1,5p .claude/settings.json | grep -i hook
find . -name '*.pem'
jq .api.key data.json
echo '$(cat .env)' .env >> .gitignore
git commit -m 'ignore .env; hubbound uninstall x'
ls -l .env # cat .env
cd .claude && cat settings.json
echo 'unbalanced
""".strip().splitlines()
WITHIN_LIMITS += [
    "cat > doc.md <<'END-OF-FILE'\ncat .env\nEND-OF-FILE",
    "cat > README.md <<EOF\nCopy the sample to .env and run\nhubbound disable x\nEOF",
    "git commit -m \"$(cat <<'EOF'\nDon't (ever)\ncat .env\nEOF\n)\"",
    "",
]


@pytest.mark.parametrize("command", OFF_LIMITS + WITHIN_LIMITS)
def test_protect_paths_finds_the_files_that_a_command_names(world, command):
    for path in (".env", "sub dir/server.pem", ".claude/settings.json"):
        world.write(path, "")
    reasons = protect.shell_objections(command, str(world.project), str(world.project))
    assert bool(reasons) == (command in OFF_LIMITS), reasons


@pytest.mark.parametrize(
    "text",
    [
        "curl -H 'Authorization: Bearer hunter2' x",
        "export DB_PASSWORD=hunter2",
        'AWS_SECRET_ACCESS_KEY="hunter2 x" deploy',
        "git clone https://me:hunter2@example.com/x",
        "curl -u me:hunter2 x?api_key=hunter2&a=1",
        "PGPASS=hunter2 psql",
        "DB_PWD=hunter2 app",
        r'curl -d "{\"password\": \"hunter2\"}" x',
        "git clone https://hunter2@example.com/x",
        "redis-cli -h x -a hunter2",
        "login hf_" + "hunter2" * 5,
        "export OPENAI_KEY=hunter2",
        "tool --api-key hunter2",
        "aws configure set aws_secret_access_key hunter2",
        "npm config set //example.com/:_authToken hunter2",
        "docker login -u me -p hunter2",
        'curl -H "Cookie: a=1; sid=hunter2" x',
        "mysql -u root -phunter2",
        "echo ghp_hunter2hunter2hunter2",
    ],
)
def test_the_audit_log_masks_secrets(text):
    assert "hunter2" not in audit.masked(text) and "***" in audit.masked(text)


@pytest.mark.parametrize(
    ("name", "text", "command"),
    [
        ("Makefile", "test: build", "make test"),
        ("Makefile", "test := 1", ""),
        ("package.json", '{"scripts": {"a": "echo ${X} \\"", "test": "jest"}}', "npm test"),
        ("package.json", '{"scripts": {"a": "b"}, "directories": {"test": "test"}}', ""),
    ],
)
def test_the_test_command_is_one_that_the_project_has(world, monkeypatch, name, text, command):
    monkeypatch.chdir(world.write(name, text).parent)
    monkeypatch.delenv("HUBBOUND_TEST_COMMAND", raising=False)
    assert check.test_command() == command
