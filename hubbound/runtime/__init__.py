"""HubBound's dispatcher: runs the hooks of one event and words their answer for the agent.

These modules are joined into one file in every store, and start on every tool call. They need
only the standard library of Python 3.8. On the usual path they import none of `json`, `re`,
`subprocess` and `typing`, which together would triple the cost. Start reading at `main`.
"""
