"""The 14 voice measures of Tay et al."""

from core.measures.catalogue.measure import Group, Measure
from core.tasks import ALL_TASKS


def _row(
    key: str, name: str, unit: str, meaning: str, decimals: int = 2, headline: bool = False
) -> Measure:
    return Measure(key, name, unit, meaning, Group.VOICE, ALL_TASKS, decimals, headline)


ROWS = (
    _row("f0_mean_hz", "Mean pitch", "Hz", "The mean rate at which the vocal folds vibrate.", 0),
    _row(
        "f0_sd_hz",
        "Pitch variation",
        "Hz",
        "The standard deviation of pitch. A monotonous voice has little.",
        1,
        headline=True,
    ),
    _row(
        "hnr_db",
        "Voice clarity",
        "dB",
        "The harmonics-to-noise ratio. A hoarse or breathy voice, or a noisy room, lowers it.",
        1,
        headline=True,
    ),
    _row(
        "jitter_local_pct",
        "Jitter",
        "%",
        "How much each vocal cycle differs in length from the next, over the mean length.",
        headline=True,
    ),
    _row(
        "jitter_absolute_us",
        "Jitter, absolute",
        "\u00b5s",
        "How much each vocal cycle differs in length from the next.",
        0,
    ),
    _row(
        "jitter_rap_pct",
        "Jitter over 3 cycles",
        "%",
        "How far a cycle's length lies from the mean of the three around it (RAP).",
    ),
    _row(
        "jitter_ppq5_pct",
        "Jitter over 5 cycles",
        "%",
        "How far a cycle's length lies from the mean of the five around it (PPQ5).",
    ),
    _row(
        "jitter_ddp_pct",
        "Jitter of differences",
        "%",
        "The change between consecutive differences in cycle length (DDP); three times RAP.",
    ),
    _row(
        "shimmer_local_pct",
        "Shimmer",
        "%",
        "How much each vocal cycle differs in amplitude from the next, over the mean amplitude.",
        headline=True,
    ),
    _row(
        "shimmer_db",
        "Shimmer, in decibels",
        "dB",
        "The ratio between the amplitudes of consecutive vocal cycles.",
    ),
    _row(
        "shimmer_apq3_pct",
        "Shimmer over 3 cycles",
        "%",
        "How far a cycle's amplitude lies from the mean of the three around it (APQ3).",
    ),
    _row(
        "shimmer_apq5_pct",
        "Shimmer over 5 cycles",
        "%",
        "How far a cycle's amplitude lies from the mean of the five around it (APQ5).",
    ),
    _row(
        "shimmer_apq11_pct",
        "Shimmer over 11 cycles",
        "%",
        "How far a cycle's amplitude lies from the mean of the eleven around it (APQ11).",
    ),
    _row(
        "shimmer_dda_pct",
        "Shimmer of differences",
        "%",
        "The change between consecutive differences in amplitude (DDA); three times APQ3.",
    ),
)
