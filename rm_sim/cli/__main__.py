import sys

from rm_sim.cli.main import main

sys.exit(main())
