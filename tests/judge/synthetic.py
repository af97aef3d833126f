from judge.testing import *  # noqa: F403
from judge.testing import SyntheticRun as Run  # noqa: F401
