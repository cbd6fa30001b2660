"""Accounts, projects, roles, uploads and background jobs."""
