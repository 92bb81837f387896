"""What all stages share. Each kind of stage has its own package, such as `learners`."""
