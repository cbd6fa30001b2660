"""Charts that serve the screen and the paper alike."""
