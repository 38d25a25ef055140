"""HubBound's dispatcher: runs the hooks of one event and words their answer for the agent.

This package is copied into every store and starts on every tool call. It needs only the
standard library of Python 3.8. On its usual path it imports none of `os`, `json`, `re`,
`subprocess` and `typing`, which together would triple its cost. Start reading at `main.py`.
"""
