"""`python -m qviz` is the `qviz` command."""

import sys

from qviz.cli import main

sys.exit(main())
