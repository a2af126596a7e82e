"""Runs the fuzz harnesses under libFuzzer, AFL++ or plain replay."""
