"""The protocol that every measure follows, the registry, and the measures by family."""
