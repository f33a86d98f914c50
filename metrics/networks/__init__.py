"""Pretrained networks: finding and checking their weights, and running them."""
