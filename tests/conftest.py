import json
import os
import subprocess
import sysconfig
from pathlib import Path
from textwrap import dedent

import pytest

SCRIPTS = sysconfig.get_path("scripts")


class Command:
    """The installed `leakcheck`, run in a folder as a user would run it."""

    def __init__(self, folder):
        self.folder = folder
        self.path = str(Path(SCRIPTS, "leakcheck"))
        # Colour settings and the GIT_* variables of a surrounding hook would change what the tests see.
        noise = ("NO_COLOR", "FORCE_COLOR", "GIT_", "LEAKCHECK_")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(noise)}
        self.env.pop("PYTHONDONTWRITEBYTECODE", None)  # Or each run compiles the package again.
        self.env["PATH"] = SCRIPTS + os.pathsep + self.env["PATH"]

    def __call__(self, *args, **options):
        return self.other(self.path, *args, **options)

    def other(self, *command, cwd=".", env=None, **options):
        """Runs any program in the same folder and environment."""
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 300, **options}
        env = self.env | (env or {})
        return subprocess.run(
            command, cwd=self.folder / cwd, env=env, encoding="utf-8", check=False, **options
        )

    def findings(self, *args, **options):
        done = self("check", "--format", "json", *args, **options)
        assert done.returncode in (0, 1), done.stderr
        return json.loads(done.stdout)["findings"]

    def found(self, *args, **options):
        """Each finding as `path:line CODE`."""
        return ["{path}:{line} {code}".format(**finding) for finding in self.findings(*args, **options)]


@pytest.fixture
def leakcheck(tmp_path):
    return Command(tmp_path)


@pytest.fixture
def write(tmp_path):
    """Writes `{path: text or bytes}` under the folder that `leakcheck` runs in. Text is dedented."""

    def write(files):
        for name, content in files.items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())

    return write


@pytest.fixture
def git(leakcheck):
    """Runs git in the folder, which it first makes a repository."""

    def git(*args, check=True, **options):
        identity = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
        done = leakcheck.other("git", *identity, "-c", "commit.gpgsign=false", *args, **options)
        assert done.returncode == 0 or not check, done.stderr
        return done

    git("init")
    return git
