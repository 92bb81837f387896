"""Proposes user words, for `kotok.propose_terms` and `kotok terms`."""
