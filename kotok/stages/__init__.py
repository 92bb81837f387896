"""What all stages share. The stages themselves have a package each, such as `learners`."""
