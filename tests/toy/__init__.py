"""A kind of judgment from outside the product: one class, one template and one script."""
