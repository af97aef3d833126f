import sys

from runner.cluster.cli import main

if __name__ == "__main__":
    sys.exit(main())
