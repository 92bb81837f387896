"""Rules for plain text: white space, chunks, spans, and showing any text safely."""
