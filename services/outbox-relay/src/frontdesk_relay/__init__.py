"""Publishes every service's outbox to Kafka."""
