"""The hospital port and its adapters, with reads and writes in separate modules."""
