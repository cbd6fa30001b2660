"""Best-worst scaling: judgments of which of four pairs is the most related, and which the least."""
