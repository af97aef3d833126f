"""The checks of the combat-admission barrier."""
