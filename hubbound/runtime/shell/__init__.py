"""What the guards and the rules share: the shell parser, and how patterns are applied.

It is no public interface. A guard's manifest names this part by its hash, so each guard keeps the
text that it was released with, and nothing here may import the rest of the dispatcher.

Nothing here executes a command. The guards start on every shell call, so a module that a plain
command does not need is imported late, and so are `os` and `re`.
"""
