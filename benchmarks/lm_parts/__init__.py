"""The parts of lm_experiment.py."""
