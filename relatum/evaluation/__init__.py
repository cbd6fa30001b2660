"""How well a measure's scores follow people's."""
