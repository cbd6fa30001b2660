"""Signs that a program, or a copy of one answer sheet, gave a rater's answers."""
