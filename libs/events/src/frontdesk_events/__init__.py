"""What services say to each other and to terminals. No I/O."""
