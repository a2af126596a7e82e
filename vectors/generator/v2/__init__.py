"""Version 2: its model, and its cases."""
