import sys

from controls.cli import main

sys.exit(main())
