"""Sources, such as folksonomies and WordNet, and the measures registered on them."""
