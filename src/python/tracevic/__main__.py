"""The `tracevic` command. The program in this package takes the place of the Python process."""

import os
import sys


def main() -> None:
    program = os.path.join(os.path.dirname(__file__), "bin", "tracevic")
    os.execv(program, [program, *sys.argv[1:]])


if __name__ == "__main__":
    main()
