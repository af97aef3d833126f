"""What a test does when the machine lacks something that it needs."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"


def require(available, reason):
    """Skip on a user's machine. CI installs everything, so there it is a failure."""
    if available:
        return
    if os.environ.get("TWOSEAT_FULL_CI"):
        pytest.fail(f"CI must run this test, but {reason}")
    pytest.skip(reason)
