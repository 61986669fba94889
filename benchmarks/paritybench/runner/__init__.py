"""Drives a plan through the stages: data, workers, records, gates."""
