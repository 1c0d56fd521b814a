"""Checks that the README's install needs no compiler on each platform that the README names.

pip takes the newest version that is allowed, wheel or not. So this resolves the newest versions for a platform, and
then asks for a wheel of exactly each.
"""

import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1] / "pyproject.toml"
# Each with the oldest Python for which its wheels are built.
PLATFORMS = {
    "x86_64-manylinux_2_28": "3.11",
    "aarch64-manylinux_2_28": "3.11",
    "x86_64-apple-darwin": "3.11",
    "aarch64-apple-darwin": "3.11",
    "x86_64-pc-windows-msvc": "3.11",
    "aarch64-pc-windows-msvc": "3.12",
}


def resolve(platform: str, *arguments: str, requirements: str = "") -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", "--no-header", "--no-annotate"]
    command += ["--python-platform", platform, "--python-version", PLATFORMS[platform], *arguments]
    return subprocess.run(command, input=requirements, capture_output=True, text=True, check=False)


def problem_on(platform: str) -> str:
    newest = resolve(platform, str(PROJECT))
    last = newest if newest.returncode else resolve(platform, "--only-binary", ":all:", "-", requirements=newest.stdout)
    return last.stderr if last.returncode else ""


if __name__ == "__main__":
    problems = {platform: problem_on(platform) for platform in PLATFORMS}
    for platform, problem in problems.items():
        print(platform, problem or "ok")
    sys.exit(any(problems.values()))
