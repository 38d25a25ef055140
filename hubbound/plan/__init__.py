"""What the commands share, to make the disk agree with a goal: the plan, and carrying it out."""
