"""The mod inside one game. Each part writes its own log lines, and is given the parts it uses."""
