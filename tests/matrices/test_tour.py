"""Each section of the tour runs the files that it says to read."""

import doctest
import re

from tests.support import ROOT, collect_calls


def test_each_section_runs_the_files_that_it_links():
    namespace, unused = {}, {}
    *sections, _ = (ROOT / "docs" / "tour.md").read_text().split("\n## ")[1:]
    assert sections
    for section in sections:
        examples = doctest.DocTestParser().get_examples(section)
        code = compile("".join(example.source for example in examples), "tour", "exec")
        calls = collect_calls(lambda code=code: exec(code, namespace))
        links = set(re.findall(r"\]\(\.\./(\S+\.py)\)", section))
        assert links
        if paths := links - {path for path, _ in calls}:
            unused[section.splitlines()[0]] = paths
    assert unused == {}
