"""A project's overview, which reads from every app."""
