"""The measures of one tokenizer, as docs/measures.md defines them."""
