"""JUnit XML for a CI server: a test case for each row."""

import re
from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

from ..files import write_text
from ..records.results import Result
from .summary import cell_name, row_name

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _mark(result: Result, strict: bool) -> tuple[str, str]:
    """A reviewed failure does not fail the build, but is never shown as a pass."""
    if result.status == "failed" and (strict or result.unreviewed_failure):
        return "failure" if result.ok else "error", result.reason
    if result.status == "failed":
        return "skipped", f"failed, reviewed as {result.review_verdict}: {result.reason}"
    return ("skipped", result.reason) if result.status == "skipped" else ("", "")


def write_junit(
    path: Path, name: str, results: Sequence[Result], problems: Sequence[str], *, strict: bool
) -> None:
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", name=name)
    for result in results:
        seconds = f"{(result.median_ms or 0) / 1e3:.6f}"
        case = SubElement(suite, "testcase", classname=cell_name(result), name=row_name(result), time=seconds)
        tag, message = _mark(result, strict)
        if tag:
            SubElement(case, tag, message=message).text = result.command
        elif result.evidence_strength == "qualitative":
            SubElement(case, "system-out").text = "qualitative evidence only"
    for problem in problems:
        SubElement(SubElement(suite, "testcase", classname=name, name="set-up"), "error", message=problem)
    tags = {"failures": "*/failure", "errors": "*/error", "skipped": "*/skipped", "tests": "testcase"}
    suite.attrib |= {count: str(len(suite.findall(tag))) for count, tag in tags.items()}
    write_text(path, _NOT_XML.sub("?", tostring(root, encoding="unicode")) + "\n")
