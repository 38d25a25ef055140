"""Limits to start a process under, and whether one has ended."""

import resource

import psutil


def limit(kind, amount):
    """A `preexec_fn` that sets one resource limit."""
    return lambda: resource.setrlimit(kind, (amount, amount))


def memory_cap(megabytes):
    return limit(resource.RLIMIT_AS, megabytes << 20)


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
