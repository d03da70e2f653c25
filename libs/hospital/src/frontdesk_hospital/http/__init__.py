"""The HTTP contract that a hospital system implements, and the adapter that speaks it."""
