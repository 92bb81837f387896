"""The mark that stands in a counted unit where a noun meets its particle, for `morphbpe`."""

# Unicode keeps this noncharacter for a program's own use. If a corpus has it all the same, training
# takes it as a mark. Marks play no part in encoding.
MARK = "\ufdd0"
