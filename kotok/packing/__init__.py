"""A corpus to shards of ids, and training windows over them."""
