"""The one reader behind every upload and command, and the writers of exports."""
