"""One reader for each form in which taxonomies are published."""
