"""From a corpus to how often each unit occurs, within a memory cap."""
