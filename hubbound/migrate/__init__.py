"""What earlier releases wrote, and how a store of theirs is moved to this one."""
