"""Times, numerals and text normalisation for Chinese and English. Pure."""
