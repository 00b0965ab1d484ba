"""Names of the numbers that only models read. They stand beside the catalogue's measures in
a result and in a cohort table, but are never shown as measures of the patient."""

DISFLUENCY_PREFIX = "disfluency_"
"""The counts of Sarawgi et al., per minute of recording."""

ACOUSTIC_PREFIX = "acoustic_"
"""Our spectral and prosodic functionals of the patient's speech."""

COMPARE_PREFIX = "compare_"
"""openSMILE's ComParE 2013 functionals."""

SILENCE_PREFIX = "silence_"
"""The sound of the stretches in which nobody speaks; read by a control, never by a model."""

TURN_NAMES = tuple(f"turn_{step:02d}" for step in range(32))
"""Who speaks each of the first 32 utterances."""
TURN_PADDING, TURN_PATIENT, TURN_EXAMINER = 0, 1, 2
