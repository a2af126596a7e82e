"""Version 1: its model, and its cases."""
