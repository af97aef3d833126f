"""The checks of enemies that target a friend."""
