"""What raters read besides the pairs: texts, examples, practice and checks."""
