"""PDF, FHIR and table exports."""
