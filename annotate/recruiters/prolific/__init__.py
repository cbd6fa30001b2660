"""Prolific: its rules for ids and exits, and a client for its API."""
