import pylangacq
import pytest
from praatio import textgrid

from core.analysis.pipeline import analyze
from core.analysis.setup import Setup
from core.audio.sound import Span
from core.errors import InputError
from core.speech.chat import parse_chat
from core.speech.formats import read_transcript, to_chat, to_textgrid
from core.speech.listen import hearing_from_transcript
from core.speech.transcript import Code, Speaker, TranscriptSource
from core.speech.turns import examiner_turns_of
from core.tasks import Task
from tests.support.hearings import hearing_of, interview, patient

CHAT = """@UTF8
@Begin
@Languages:\teng
@Participants:\tPAR Participant, INV Investigator
*INV:\twhat do you see going on in this picture here ? \x150_2000\x15
*PAR:\t&-um (.) <the caf\u00e9> [//] the &+b boy's gonna [: going to] &=laughs
\tfall (be)cause xxx +... [+ exc] \x153000_9000\x15
@End
"""


@pytest.fixture
def read(tmp_path):
    def read(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return read_transcript(path)

    return read


def texts(transcript, speaker=Speaker.PATIENT):
    return " ".join(word.text for word in transcript.said_by(speaker))


def test_chat_keeps_words_codes_and_turns():
    transcript = parse_chat(CHAT)
    assert [(word.text, *word.codes) for word in transcript.said_by(Speaker.PATIENT)] == [
        ("um", Code.FILLER),
        ("the", Code.PAUSE_BEFORE, Code.GROUP_START),
        ("caf\u00e9", Code.REVISION),
        ("the",),
        ("b", Code.FRAGMENT),
        ("boy's",),
        ("gonna", Code.REPLACED),
        ("fall",),
        ("because", Code.SHORTENED),
        ("xxx", Code.UNINTELLIGIBLE),
    ]
    assert examiner_turns_of(transcript) == (Span(0, 2),)
    assert not transcript.word_timed


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("&uh the &fr frog", "&-uh the &+fr frog"),
        ("um@fp the [x 3] frog", "&-um the [/] the [/] the frog"),
        ("<a frog> [x 2] # sat", "<a frog> [/] a frog (.) sat"),
    ],
)
def test_old_chat_spellings_read_as_the_new_ones(old, new):
    assert parse_chat(f"*PAR:\t{old} .") == parse_chat(f"*PAR:\t{new} .")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["a.CHA", "a.cha.txt"])
def test_a_file_as_windows_saves_it_reads_the_same(read, name, encoding):
    assert read(name, CHAT.replace("\n", "\r\n"), encoding) == parse_chat(CHAT)


def test_written_chat_is_strictly_valid_and_keeps_everything():
    coded = parse_chat(CHAT)
    assert parse_chat(to_chat(coded)) == coded
    automatic = interview().transcript
    pylangacq.CHAT.from_strs([to_chat(coded), to_chat(automatic)], strict=True)
    back = parse_chat(to_chat(automatic))
    assert (back.source, back.coded, back.word_timed) == (TranscriptSource.AUTOMATIC, False, True)
    assert [(w.span, w.speaker, w.is_lexical) for w in back.words] == [
        (w.span, w.speaker, w.is_lexical) for w in automatic.words
    ]


def test_a_written_textgrid_opens_and_gives_the_same_hearing(read, tmp_path):
    hearing = interview()
    back = hearing_from_transcript(read("a.TextGrid", to_textgrid(hearing)), None)
    assert back.transcript.words == hearing.transcript.words
    assert (back.silences, back.examiner_turns) == (hearing.silences, hearing.examiner_turns)
    opened = textgrid.openTextgrid(str(tmp_path / "a.TextGrid"), False, "error")
    assert opened.tierNames == ("patient", "examiner", "silences")


def test_an_exported_minute_does_not_end_at_its_last_word(tmp_path):
    hearing = hearing_of(60, patient(14, 15, "dog,"), patient(24, 25, "cat."))
    files = {"a.TextGrid": (to_textgrid(hearing), 60), "a.cha": (to_chat(hearing.transcript), None)}
    for name, (text, recorded_s) in files.items():
        (tmp_path / name).write_text(text, "utf-8")
        values = analyze(tmp_path / name, Setup(Task.ANIMALS)).measured.values
        assert values.get("fluency_time_s") == recorded_s
        assert [values[f"fluency_{part}s"] for part in ("0_15", "15_30", "45_60")] == [1, 1, 0]


def test_a_file_that_declares_no_language_is_judged_by_its_words(read):
    spanish = hearing_of(9, patient(1, 8, "la madre lava los platos mientras el agua se cae"))
    assert not read("a.TextGrid", to_textgrid(spanish)).english
    assert not read("a.cha", "*PAR:\tla madre lava los platos mientras el agua se cae .").english


def test_plain_text_follows_its_speaker_labels(read):
    transcript = read(
        "a.txt",
        "Visit of Monday\n\n[00:01] Dr Lee: What do you see? Take your time, there is no hurry.\n"
        "Mrs Ode: Um, a boy [laughs]\nwho\u2019s falling.\nDr Lee: Yes.\nMrs Ode: [inaudible] jar",
    )
    assert texts(transcript) == "Um a boy who\u2019s falling xxx jar"
    assert sum(word.is_lexical for word in transcript.said_by(Speaker.PATIENT)) == 5


def test_plain_text_without_labels_is_all_the_patients(read):
    assert texts(read("a.txt", "Kitchen: a boy -- and a gi- girl.")) == (
        "Kitchen a boy and a gi- girl"
    )


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.cha", "Dear colleague, see attached.", "not a CHAT transcript"),
        ("a.cha", "", "not a CHAT transcript"),
        ("a.cha", CHAT[:-30], "cut off"),
        ("a.TextGrid", "hello", "not a TextGrid"),
        ("a.TextGrid", 'File type = "ooTextFile"\nObject class = "TextGrid"\n', "damaged"),
        ("a.TextGrid", to_textgrid(interview())[:1500], "damaged"),
        ("a.txt", " \n", "not a transcript"),
        ("a.txt", "1.5,2.5\n3.5,4.5", "not a transcript"),
        ("a.txt", b"RIFF\0\0\x80\xff", "not a text file"),
        ("a.docx", "words", "must be a .cha"),
    ],
)
def test_what_is_no_transcript_gets_an_error(read, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(name, content)


def test_every_reference_file_opens_and_chat_survives_rewriting(shared):
    paths = [*shared.rglob("*.cha"), *shared.rglob("*.TextGrid")]
    transcripts = {path.name: read_transcript(path) for path in paths}
    assert [name for name, t in transcripts.items() if not t.words] == ["headers-media-notrans.cha"]
    assert not transcripts["fra-conversation.cha"].english
    for name, transcript in transcripts.items():
        back = parse_chat(to_chat(transcript))
        assert [(w.speaker, w.is_lexical) for w in back.words] == [
            (w.speaker, w.is_lexical) for w in transcript.words
        ], name


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("mary", "mary rolled the barrel"),
        ("mary_longfile_with_negative_zero", "mary rolled the barrel"),
        ("bobby_words_with_newlines", "BOBBY RIPPED THE LEDGER"),
    ],
)
def test_a_textgrid_gives_its_word_tier_alone(shared, name, words):
    transcript = read_transcript(shared / "textgrids" / f"{name}.TextGrid")
    assert " ".join(word.text for word in transcript.words) == texts(transcript) == words
