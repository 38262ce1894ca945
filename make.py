"""Runs, tests and builds the project from a clone, on any system: `python make.py test`.

Each target sets up what it needs, in .venv and node_modules. This file needs only Python itself.
"""

from __future__ import annotations  # so that an old Python gets as far as being told so

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

VENV = Path(".venv")
MANIFESTS = ("package.json", "editors/vscode/package.json", "zxbasic/frontends/web/page/package.json")
PIP_INSTALL = ("pip", "install", "--disable-pip-version-check")


def run() -> None:
    """Play Runaway Robot."""
    python("zxbasic", "run", "programs/runaway.bas")


def test() -> None:
    """Run the tests."""
    python("pytest", "-n", "auto", "--ignore", "tests/browser")
    python("pytest", "-rs", "tests/browser")  # -rs says if they were skipped, for want of a browser or Node


def lint() -> None:
    """Check the style, the types and the layers of imports."""
    install_node_packages()
    python("ruff", "check", ".")
    python("ruff", "format", "--check", ".")
    python("mypy", "--strict", "zxbasic")
    call(program("lint-imports"))
    npm("run", "--silent", "lint")


def lowest() -> None:
    """Start the REPL and run programs on the oldest versions that pyproject.toml allows."""
    venv = VENV / "lowest"
    python("uv", "venv", "--quiet", "--clear", "--python", program("python"), venv)
    install = ("uv", "pip", "install", "--python", venv)
    oldest = ("--resolution", "lowest-direct", "--only-binary", ":all:")
    python(*install, *oldest, "--requirements", "pyproject.toml", "--extra", "rom")
    python(*install, "--quiet", "pytest", "hypothesis")
    python(*install, "--quiet", "--no-deps", "--editable", ".")
    tests = ("repl/test_terminal", "cli/test_run", "usr/test_usr", "frontends/editor/test_lsp")
    call(program("pytest", venv), "--quiet", *(f"tests/{name}.py" for name in tests))


def bench() -> None:
    """Measure the speed."""
    python(*PIP_INSTALL, "--quiet", "--editable", ".[bench]")
    python("benchmarks")


def vsix() -> None:
    """Build the extension for VS Code, as dist/zxbasic.vsix."""
    install_node_packages()
    for folder in "dist", "editors/vscode/dist":
        os.makedirs(folder, exist_ok=True)
    subprocess.check_call([program("python"), "editors/vscode/grammar.py", "editors/vscode/dist"])
    npm("run", "--silent", "package", "--workspace", "editors/vscode")


TARGETS = {target.__name__: target for target in (run, test, lint, lowest, bench, vsix)}


def install_python_packages() -> None:
    if is_stale(stamp := VENV / "installed", "pyproject.toml"):
        if not program("pip").exists():
            call(sys.executable, "-m", "venv", VENV)
        python(*PIP_INSTALL, "--editable", ".[rom,dev]")
        python("compileall", "-q", "zxbasic")  # pip leaves this undone for an editable install
        stamp.touch()


def install_node_packages() -> None:
    if is_stale(stamp := Path("node_modules/installed"), *MANIFESTS):
        npm("install", "--no-audit", "--no-fund")
        stamp.touch()


def is_stale(stamp: Path, *sources: str) -> bool:
    return not stamp.exists() or max(map(os.path.getmtime, sources)) > stamp.stat().st_mtime


def program(name: str, venv: Path = VENV) -> Path:
    return venv / "Scripts" / f"{name}.exe" if os.name == "nt" else venv / "bin" / name


def python(module: str, *arguments: str | Path) -> None:
    call(program("python"), "-m", module, *arguments)


def npm(*arguments: str) -> None:
    call(shutil.which("npm") or sys.exit("This needs Node.js and npm: see https://nodejs.org"), *arguments)


def call(*command: str | Path) -> None:
    print(*command, flush=True)
    subprocess.run(command, check=True)


def main(names: list[str]) -> None:
    if not names or not set(names) <= TARGETS.keys():
        rows = (f"  {name:8}{target.__doc__}" for name, target in TARGETS.items())
        sys.exit("\n".join(["Usage: python make.py TARGET...", *rows]))
    if sys.version_info < (3, 11) and not program("pip").exists():  # noqa: UP036
        sys.exit(f"This needs Python 3.11 or later, and {sys.executable} is {sys.version.split()[0]}.")
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the command that is running
    try:
        install_python_packages()
        for name in names:
            TARGETS[name]()
    except subprocess.CalledProcessError as failure:
        sys.exit(failure.returncode)


if __name__ == "__main__":
    os.chdir(Path(__file__).absolute().parent)
    main(sys.argv[1:])
