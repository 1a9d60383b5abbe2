"""Builds the dashboard, and puts it and the migrations in the wheel."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundleHook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        frontend, npm = Path(self.root) / "frontend", shutil.which("npm")
        if npm is None:
            raise RuntimeError("Building Spana needs Node.js 26 or later, to compile the dashboard.")
        if not (frontend / "node_modules").is_dir():
            subprocess.run([npm, "ci", "--no-audit", "--no-fund"], cwd=frontend, check=True)
        subprocess.run([npm, "run", "build"], cwd=frontend, check=True)
        for folder in ("frontend/dist", "alembic"):
            build_data["force_include"][folder] = f"spana/_bundled/{folder}"
