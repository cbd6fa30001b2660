"""The shapes in which tools export ratings. Each has a reader that recognises it."""
