from tests.transcripts.writers import WRITERS, shell

GUARDS = ("block-dangerous-commands", "protect-paths")


def worked(world, *calls, agent="claude", folder=None, session="one"):
    """Give the project a past session. A text is a shell call, which nothing ever runs."""
    made = [shell(agent, call) if isinstance(call, str) else call for call in calls]
    made = [{"id": f"{session}-{number}", **call} for number, call in enumerate(made)]
    return WRITERS[agent](world.home, folder or world.project, made, session)


def objections(world, *arguments, **options):
    found = world.json("replay", *arguments, **options)["objections"]
    return [(each["hook"], each["rule"], each["call"]) for each in found]
