"""`python -m hubbound`."""

from hubbound.cli import main

main()
