"""The booking dialogue. It reads the hospital system and asks command-runtime for every write."""
