"""Write scenarios in Python: a Plan, the shared legs, the checks, and formulas for expressions."""

from scenarios.builder import formula, legs
from scenarios.builder.plan import BOTH, FRIEND, HOST, Plan
from scenarios.format.checks import (
    Admission,
    AdmissionExit,
    AdmissionRetry,
    AdmissionTimeout,
    Bodies,
    Clips,
    CloneMotions,
    Coop,
    EncounterExit,
    FightStarts,
    HoldNoDamage,
    HoldWindow,
    Hp,
    HpLedger,
    OwnersRevived,
    ProtectedFiles,
    SaveIdentity,
    TargetForward,
    TargetLedger,
    TargetMirror,
    WindowPhase,
    WindowRound,
)
from scenarios.format.pattern_checks import Follows, LinePattern, Never
from scenarios.game.save import CHARACTERS, FORMS

OwnHpUnchanged = Hp  # which is what it checks unless told otherwise

__all__ = [
    "BOTH",
    "CHARACTERS",
    "FORMS",
    "FRIEND",
    "HOST",
    "Admission",
    "AdmissionExit",
    "AdmissionRetry",
    "AdmissionTimeout",
    "Bodies",
    "Clips",
    "CloneMotions",
    "Coop",
    "EncounterExit",
    "FightStarts",
    "Follows",
    "HoldNoDamage",
    "HoldWindow",
    "Hp",
    "HpLedger",
    "LinePattern",
    "Never",
    "OwnHpUnchanged",
    "OwnersRevived",
    "Plan",
    "ProtectedFiles",
    "SaveIdentity",
    "TargetForward",
    "TargetLedger",
    "TargetMirror",
    "WindowPhase",
    "WindowRound",
    "formula",
    "legs",
]
