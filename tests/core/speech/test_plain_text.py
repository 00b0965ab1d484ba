import pytest

from core.errors import InputError
from core.measures.fluency.score import score_fluency
from core.measures.fluency.wordlists import sections
from core.speech.plain_text import parse_plain_text
from core.speech.transcript import Speaker
from core.tasks import Task

ANIMALS = ["tiger", "shark", "elephant", "seal", "spider", "monkey"]
ASKED = "Tell me everything that you see going on in this picture."
SAID = "The boy is on the stool"


def patient_words(text):
    return " ".join(word.text for word in parse_plain_text(text).said_by(Speaker.PATIENT))


@pytest.mark.parametrize("head", ["", "Patient: John Smith\nDate: 3 March\n", "Patient:\n"])
@pytest.mark.parametrize(
    "item",
    [
        *("{word}\n", "{word}\n\n", "{n}. {word}\n", "{n}) {word}\n", "{n}.{word}\n"),
        *("{n} {word}\n", "{n}\t{word}\n", "- {word}\n", "* {word}\n", "\u2022\t{word}\n"),
        *("o\t{word}\n", "a) {word}\n", "{n}. {word} ", "{word}\t", "{word} 0:0{n}\n"),
    ],
)
@pytest.mark.parametrize("case", [str.lower, str.title])
def test_a_list_gives_one_answer_an_item(head, item, case):
    text = head + "".join(item.format(n=n, word=case(word)) for n, word in enumerate(ANIMALS, 1))
    sheet = score_fluency(parse_plain_text(text).words, Task.ANIMALS)
    assert [entry.item for entry in sheet.entries] == ANIMALS


def test_wrapped_prose_runs_on_and_keeps_its_numbers():
    text = "There is a woman at the sink who has not noticed that behind her\n2 children climb."
    words = parse_plain_text(text).words
    assert [word.text for word in words if word.punctuation] == ["climb"]
    assert words[-3].text == "2"


@pytest.mark.parametrize(
    "text",
    [
        f"Patient: John Smith\nDate: 3 March 2024\nExaminer: Dr Jones\n\n{SAID}",
        f"Patient: John Smith\nExaminer: Dr. Jones\n{SAID}",
        f"Patient: John\nExaminer: Jones\n\n{SAID}",
        f"Patient: Smith, John\n\n{SAID}",
        f"Memory clinic transcript\n\nPatient ID: 0042\nPicture: cookie theft\n\n{SAID}",
        f"Date of birth: 1/2/1950\nPatient: John\n\nExaminer: {ASKED}\nPatient: {SAID}",
        f"Patient: John Smith\nExaminer: Dr Jones\nExaminer: {ASKED}\nPatient: {SAID}",
        f"{SAID}\n\nNotes: seemed tired",
        f"Interviewer: {ASKED}\nMary: {SAID}",
        f"Interviewer: Go on.\nMary O'Neill: {SAID}\nInterviewer: Thanks.",
        f"John: {ASKED}\nZo\u00eb: {SAID}",
        f"Mary: {SAID}",
        f"Patient: {SAID}\nDaughter: She is tired.",
        f"**Interviewer:** {ASKED}\n**Mary:** {SAID}",
        f"Interviewer\n{ASKED}\n\nParticipant\n{SAID}",
        f"Speaker 1  0:03\n{SAID}\n\nTranscribed by https://otter.ai",
        f"Speaker 1  0:00\n{ASKED}\n\nSpeaker 2  0:04\n{SAID}\n\nSpeaker 1  0:09\nAnything else?",
        f"Jones, Ann   0:03\n{ASKED}\nMary Smith (Guest)   0:09\n{SAID}",
        f"[Ann Jones] 10:03:05\n{ASKED}\n\n[Mary Smith] 10:03:11\n{SAID}",
        f"00:00:03 Speaker 1\n{ASKED}\n00:00:09 Speaker 2\n{SAID}",
        f"WEBVTT\n\n1\n00:00:01.000 --> 00:00:04.000\nAnn Jones: {ASKED}\n\n"
        f"2\n00:00:05.000 --> 00:00:09.000\nMary Smith: {SAID}",
        f"00:01.000 --> 00:04.000\n<v Ann>{ASKED}</v>\n00:05.000 --> 00:09.000\n<v Mary>{SAID}</v>",
    ],
)
def test_only_what_the_patient_said_is_the_patients(text):
    assert patient_words(text) == SAID


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Examiner: Go\nPatient: Dog\nCat", "Dog Cat"),
        ("Date: 3 March\n\nPatient: Dog\nPatient: Cat", "Dog Cat"),
        ("Patient: Dog, Cat\nExaminer: Go on", "Dog Cat"),
        ("PATIENT: A BOY FALLS\nEXAMINER: YES", "A BOY FALLS"),
        ("polar bear\nNote: long pause\ncat", "polar bear cat"),
        ("Patient: Polar Bear\nPatient: Cat", "Polar Bear Cat"),
        ("Date: 3 March\nPatient: Dog\nPatient: Cat", "Dog Cat"),
        ("Animal naming\n1. dog\n2. cat", "dog cat"),
        ("Patient: A boy.\nOutside: a path.", "A boy Outside a path"),
    ],
)
def test_speech_is_not_taken_for_a_header_or_a_label(text, words):
    assert patient_words(text) == words


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"Examiner: {ASKED}\n\n{SAID}", "No turn is labelled as the patient's"),
        (f"{SAID} and he is falling off it.\nExaminer: And?\nPatient: No.", "before the first"),
        ("Patient: A boy.\nKitchen: The sink.", 'whether "Kitchen:" names a speaker'),
        ("Patient: John Smith\nDate: 3 March", "few words or none"),
        ("{\\rtf1\\ansi The boy is on the stool.}", "rich text"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_plain_text(text)


@pytest.mark.parametrize(
    "text",
    [
        "El ni\u00f1o est\u00e1 en el taburete y la madre lava los platos.",
        "perro, gato, caballo, vaca, tigre",
        "Le gar\u00e7on est sur le tabouret et la m\u00e8re fait la vaisselle.",
        "Der Junge steht auf dem Hocker und die Mutter sp\u00fclt das Geschirr.",
        "Il bambino prende i biscotti e la mamma lava i piatti.",
        "\u7537\u5b69\u5728\u51f3\u5b50\u4e0a",
    ],
)
def test_another_language_is_noticed(text):
    assert not parse_plain_text(text).english


@pytest.mark.parametrize(
    "text",
    [
        "gnu",
        "okapi, ibex, gnu, kudu, tapir",
        "llama, puma, cobra, iguana, armadillo, chinchilla, burro",
        "fiesta, flamenco, falafel, fjord, forte",
        "um, er, uh, hmm, ah",
        "She said hasta la vista and then the boy fell off the stool.",
    ],
)
def test_a_short_english_list_is_never_foreign(text):
    assert parse_plain_text(text).english


def test_no_run_of_listed_animals_is_foreign():
    for group in sections("animals").values():
        names = [entry.partition("/")[0] for entry in group]
        for start in range(len(names)):
            assert parse_plain_text(", ".join(names[start : start + 5])).english
