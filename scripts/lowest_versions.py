"""Prints, as constraints for pip, the lowest version of each library that kotok declares."""

import configparser
import re
from pathlib import Path

root = Path(__file__).resolve().parents[1]
setup = configparser.ConfigParser()
setup.read(root / "setup.cfg", encoding="utf-8")
extras = setup["options.extras_require"]
for_users = "\n".join([setup["options"]["install_requires"], extras["all"], extras["probes"]])

# Python 3.10 has no TOML reader.
project = (root / "pyproject.toml").read_text(encoding="utf-8").splitlines()
for_building = next(line for line in project if line.startswith("requires = "))

for name, version in re.findall(r"([\w.-]+)[>=]=([\w.]+)", f"{for_users}\n{for_building}"):
    print(f"{name}=={version}")
