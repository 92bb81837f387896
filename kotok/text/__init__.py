"""Rules for plain text: white space, chunks, jamo, and showing any text safely."""
