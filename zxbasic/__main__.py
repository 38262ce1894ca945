"""`python -m zxbasic` is the `zxbasic` command."""

from zxbasic.cli import main

if __name__ == "__main__":
    main()
