"""The hospital port over FHIR R4: Schedule, Slot and Appointment, by plain REST."""
