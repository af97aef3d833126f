"""The mod inside one game. Each part writes its own log lines."""
