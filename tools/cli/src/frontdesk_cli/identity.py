"""Who a command acts as, unless its options say otherwise. These fit the default configuration."""

DEFAULTS = {
    "tenant": "demo",
    "project": "default",
    "partner": "local",
    "device": "local",
    "scene": "web",
}
