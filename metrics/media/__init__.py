"""Videos and images as 8-bit RGB, the way a player shows them."""
