"""Run the hooks that were written for one agent, by the rules of that agent."""
