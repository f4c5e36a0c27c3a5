"""One line for each finding."""

from __future__ import annotations

from leakcheck.report.base import BOLD, LEVEL_STYLES, Report, place, printable, summary


def render(report: Report) -> str:
    lines = []
    for finding in report.findings:
        rule = finding.rule
        where = report.paint(place(finding.location), BOLD)
        heading = report.paint(f"{rule.level}[{rule.name}]", LEVEL_STYLES[rule.level])
        lines.append(f"{where}: {rule.code} {heading} {printable(finding.message)}\n")
    return "".join(lines) + summary(report)
