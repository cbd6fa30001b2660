"""Word pairs with people's scores."""
