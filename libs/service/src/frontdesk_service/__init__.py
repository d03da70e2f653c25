"""What every process shares: settings, lifespan, health, logging and telemetry."""
