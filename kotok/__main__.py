import sys

from kotok.cli import main

sys.exit(main())
