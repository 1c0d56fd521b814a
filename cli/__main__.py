"""`python -m rulesrun.cli` is the `rulesrun` command, for where scripts are not on the PATH."""

from .main import main

if __name__ == "__main__":
    main()
