"""Branches, merges and worktrees of a scratch project."""

from tests.world import GUARD, LIBRARY, World


def named_guard(world, name, **keys):
    """A guard that refuses its own name with an exclamation mark, and says which it is."""
    script = GUARD.replace("forbidden", f"{name}!")
    return world.artifact(name, script, files={"lib.sh": LIBRARY.replace("that", name)}, **keys)


def guards(world, provider, name, **options):
    """Whether that guard answers."""
    return world.shell(provider, f"{name}!", **options).reason == f"{name} is forbidden"


def merge(world, ours, theirs, *options):
    """Make two changes on two branches and merge them. Return the files that are in conflict."""
    world.commit()
    for checkout, change in ((["-b", "other"], theirs), (["main"], ours)):
        world.git("checkout", *checkout)
        change()
        world.commit()
    world.git(*options, "merge", "other", check=False)
    return world.git("diff", "--name-only", "--diff-filter=U").splitlines()


def files_with_markers(world):
    files = [path for path in world.project.rglob("*") if path.is_file()]
    marked = [path for path in files if b"\n<<<<<<< " in b"\n" + path.read_bytes()]
    return sorted(str(path.relative_to(world.project)) for path in marked)


def worktree(world, place="beside"):
    """The same user in a new linked worktree, at a path from the folder above the project."""
    world.git("worktree", "add", "--detach", world.root / place, "HEAD")
    return World(world.root, home=world.home.name, project=place)
