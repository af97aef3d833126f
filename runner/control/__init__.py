"""Typed commands, batching and parsing: written once, above the wire of either rig."""
