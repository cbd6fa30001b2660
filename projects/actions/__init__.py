"""Every write to accounts, projects and uploads."""
