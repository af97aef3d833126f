from itertools import permutations

from judge.finding import Finding, protected_files_changed, worst
from judge.status import Status


def test_a_changed_file_decides_and_then_crash_hang_fail_inconclusive_and_pass():
    order = ["crash", "hang", "fail", "inconclusive", "pass"]
    findings = [protected_files_changed(["KHIIFM.png"]), *(Finding(Status(s)) for s in order)]
    for first, second in permutations(findings, 2):
        assert worst([first, second]) is min(first, second, key=findings.index)
    assert [finding.status.exit_code for finding in findings] == [1, 2, 2, 1, 4, 0]
