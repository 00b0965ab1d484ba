"""Small imitations of the corpora's layouts. Every sound, word and person in them is made up."""

from tests.support.cohorts import cohort_table
from tests.support.sounds import saved, syllables, vowel

EXAMINER_UNTIL_S = 3
PATIENT_HZ, EXAMINER_HZ = 120, 240


def write(path, content=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content, encoding="utf-8")
    return path


def chat(group="Control", age="70;", sex="female", mmse="29"):
    return (
        "@UTF8\n@Begin\n@Languages:\teng\n@Participants:\tPAR Participant, INV Investigator\n"
        f"@ID:\teng|Pitt|INV|30;|male|||Investigator|||\n"
        f"@ID:\teng|Pitt|PAR|{age}|{sex}|{group}||Participant|{mmse}||\n"
        f"*INV:\twhat is going on here ? \x150_{EXAMINER_UNTIL_S}000\x15\n"
        f"*PAR:\t&-um a dog is (.) running after a ball . \x15{EXAMINER_UNTIL_S}000_12000\x15\n"
        "@End\n"
    )


def interview(path, seed=0):
    """Twelve seconds: a high voice, then a low one."""
    sound = syllables(12, PATIENT_HZ, rate=8000, seed=seed)
    examiner = syllables(EXAMINER_UNTIL_S, EXAMINER_HZ, rate=8000, seed=seed)
    sound.channels[:, : examiner.channels.shape[1]] = examiner.channels
    return saved(sound, write(path))


def pitt(root, audio=write):
    """`audio` makes each recording; by default they are empty files."""
    for folder, visit, header in [
        ("Control", "002-0", {}),
        ("Control", "002-1", {"age": "71;06.", "mmse": ""}),
        ("Control", "172-0", {"age": "", "sex": ""}),
        ("Dementia", "172-1", {"group": "ProbableAD", "mmse": "20"}),
        ("Dementia", "001-0", {"group": "PossibleAD", "sex": "male"}),
        ("Dementia", "016-0", {"group": "MCI"}),
        ("Dementia", "017-0", {"group": ""}),
    ]:
        write(root / "transcripts" / folder / "cookie" / f"{visit}.cha", chat(**header))
        audio(root / "media" / folder.lower() / "cookie" / f"{visit}.mp3")
    write(root / "media/control/cookie/0wav/002-0.wav")
    write(root / "media/control/cookie/._002-0.mp3")
    write(root / "media/dementia/cookie/018-0.mp3")
    write(root / "transcripts/Dementia/fluency/001-0.cha", chat("PossibleAD"))
    return root


def adress(root, test_labels=True):
    for person, group in [("S001", "cc"), ("S002", "cc"), ("S079", "cd")]:
        write(root / "train/transcription" / group / f"{person}.cha", chat())
        write(root / "train/Full_wave_enhanced_audio" / group / f"{person}.wav")
        write(root / "train/Normalised_audio-chunks" / group / f"{person}-1-0-900.wav")
    header = "ID   ; age ; gender ; mmse\n"
    write(
        root / "train/cc_meta_data.txt", header + "S001 ; 74 ;  male  ;NA\nS002 ; 62 ; female ;30\n"
    )
    write(root / "train/cd_meta_data.txt", header + "S079 ; 68 ;  male  ;11\n")
    write(root / "README.md", "ID, age and gender are in the tables.")
    for person in ("S160", "S161"):
        write(root / "test/transcription" / f"{person}.cha", chat(group="", mmse=""))
        write(root / "test/Full_wave_enhanced_audio" / f"{person}.wav")
    write(
        root / "test/meta_data.txt", "ID   ; age ; gender\nS160 ; 63 ; female\nS161 ; 55 ; male\n"
    )
    if test_labels:
        write(root / "labels.txt", "ID;age;gender;Label;mmse\nS160;63;1;0;28\nS161;55;0;1;17\n")
    return root


def adresso(root, audio=write):
    turns = f'"",speaker,begin,end\n"1","INV",0,{EXAMINER_UNTIL_S}000\n"2","PAR",3000,12000\n'
    for part, group, person in [
        ("train", "cn", "adrso002"),
        ("train", "ad", "adrso024"),
        ("test-dist", "", "adrsdt1"),
    ]:
        audio(root / "diagnosis" / part / "audio" / group / f"{person}.wav")
        write(root / "diagnosis" / part / "segmentation" / group / f"{person}.csv", turns)
    write(
        root / "diagnosis/train/adresso-train-mmse-scores.csv",
        '"","adressfname","mmse","dx"\n"1","adrso024",20,"ad"\n"2","adrso002",29,"cn"\n',
    )
    write(root / "task1.csv", '"ID","Dx"\n"adrsdt1","ProbableAD"\n')
    write(root / "task2.csv", '"ID","MMSE"\n"adrsdt1",14\n')
    write(root / "progression/train/audio/decline/adrso003.wav")
    return root


def vowel_cohort(folder, people=10):
    """A table of recorded vowels. Every second person has the condition, and far more jitter."""
    rows = ["participant,label,task,audio,age,sex,mmse"]
    for number in range(people):
        label, jitter = ("dementia", 0.012) if number % 2 else ("control", 0.003)
        sound = vowel(1.2, 110 + 3 * number, rate=8000, jitter=jitter, seed=number)
        saved(sound, write(folder / "audio" / f"{number}.wav"))
        rows.append(f"{number:03d},{label},vowel,audio/{number}.wav,{60 + number // 2},F,")
    return write(folder / "cohort.csv", "\n".join(rows))


def measured_cohort(path, positive="dementia", **options):
    """A table of generated measures; `options` are those of `cohort_table`."""
    table = cohort_table(**options)
    table["label"] = table["label"].map({0: "control", 1: positive})
    return write(path, table.to_csv(index=False))
