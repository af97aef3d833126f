from judge.testing import finding_of as judged  # noqa: F401
from judge.testing import outcome, standing_failures  # noqa: F401
