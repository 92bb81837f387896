"""The steps of adapt_llm.py."""
