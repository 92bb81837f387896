"""Writes a corpus as shards of ids, and reads them as documents or as training windows."""
