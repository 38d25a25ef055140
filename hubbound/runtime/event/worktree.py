"""Follow an agent into another git worktree of its project."""

from __future__ import annotations

import os

from ..worktrees import worktree_at, worktrees_of
from .whereabouts import real_path


def project_and_worktrees(project: str, cwd: str) -> tuple[str, list[str]]:
    """The project's folder in the worktree that the agent is in, and in each if it has several."""
    worktrees = [tree for tree in worktrees_of(project) if os.path.isdir(tree)]
    if len(worktrees) < 2:
        return project, []
    here = worktree_at(cwd, worktrees) or worktree_at(real_path(cwd), worktrees)
    return here or project, worktrees
