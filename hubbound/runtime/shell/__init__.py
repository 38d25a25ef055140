"""What the two guards share: the shell parser, and how rules are read and applied.

The source is in block-dangerous-commands, and `make generate` copies it to protect-paths.
Nothing here executes a command. The guards start on every shell call, so a module that a plain
command does not need is imported late, and so are `os` and `re`.
"""
