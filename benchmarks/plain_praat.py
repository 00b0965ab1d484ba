"""The 14 voice measures as a capable user would script them: the reference for speed and values."""

import parselmouth
from parselmouth.praat import call


def plain_voice_measures(path):
    sound = parselmouth.Sound(str(path))
    pitch = call(sound, "To Pitch", 0.0, 75, 600)
    harmonicity = call(sound, "To Harmonicity (cc)", 0.01, 75, 0.1, 1.0)
    pulses = call(sound, "To PointProcess (periodic, cc)", 75, 600)

    def jitter(kind):
        return call(pulses, f"Get jitter ({kind})", 0, 0, 0.0001, 0.02, 1.3)

    def shimmer(kind):
        return call([sound, pulses], f"Get shimmer ({kind})", 0, 0, 0.0001, 0.02, 1.3, 1.6)

    return {
        "f0_mean_hz": call(pitch, "Get mean", 0, 0, "Hertz"),
        "f0_sd_hz": call(pitch, "Get standard deviation", 0, 0, "Hertz"),
        "hnr_db": call(harmonicity, "Get mean", 0, 0),
        "jitter_absolute_us": 1e6 * jitter("local, absolute"),
        "shimmer_db": shimmer("local_dB"),
        **{f"jitter_{kind}_pct": 100 * jitter(kind) for kind in ("local", "rap", "ppq5", "ddp")},
        **{
            f"shimmer_{kind}_pct": 100 * shimmer(kind)
            for kind in ("local", "apq3", "apq5", "apq11", "dda")
        },
    }
