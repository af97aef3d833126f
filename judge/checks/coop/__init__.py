"""Whether the friends followed the host and stayed in step."""

from judge.checks.coop.summary import coop_summary, friends_have_arrived

__all__ = ["coop_summary", "friends_have_arrived"]
