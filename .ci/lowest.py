"""Install each dependency at the lowest version that pyproject.toml allows."""

import subprocess
import sys
import tomllib
from pathlib import Path

requirements = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
pins = [requirement.replace(">=", "==") for requirement in requirements]
subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", *pins], check=True)
