"""Short programs in the idioms of real code. A heading is `### what it does: the codes that it earns`."""

import re
from pathlib import Path

import pytest

from leakcheck.runtime import watch

FOLDER = Path(__file__).parent / "idioms"
PRELUDE = compile((FOLDER / "prelude.txt").read_text(), "prelude.txt", "exec")


def programs(name):
    for heading, body in re.findall(r"### (.*)\n((?:(?!###).*\n)*)", (FOLDER / name).read_text()):
        title, _, codes = heading.partition(": ")
        yield pytest.param(body, codes.split(), id=title)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("program", "codes"), [*programs("clean.txt"), *programs("leaky.txt")])
def test_a_program_earns_exactly_its_codes(program, codes):
    names = {"seed": 0, "__name__": "program"}
    exec(PRELUDE, names)  # noqa: S102
    with watch() as run:
        exec(compile(program, "program.py", "exec"), names)  # noqa: S102
    assert run.observed
    assert sorted(finding.code for finding in run.findings) == codes
