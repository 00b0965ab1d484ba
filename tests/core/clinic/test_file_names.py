from datetime import date

import pytest

from core.clinic.file_names import day_in_name, task_in_name
from core.tasks import Task


@pytest.mark.parametrize(
    "name",
    [
        *("2020-03-27.wav", "REC_20200327_101500.m4a", "Ada 27.03.2020.mp3", "03_27_2020.wav"),
        *(
            "27 March 2020.wav",
            "visit2_27Mar2020.wav",
            "Ada March 27, 2020.wav",
            "2020_03_27_1.wav",
        ),
    ],
)
def test_a_date_that_leaves_no_doubt(name):
    assert day_in_name(name) == date(2020, 3, 27)


@pytest.mark.parametrize("name", ["05-06-2018.wav", "REC0001.wav", "2020-13-45.wav", "2099-01-01"])
def test_no_other_date_is_suggested(name):
    assert day_in_name(name) is None


def test_tasks():
    names = ["cookie.wav", "01_Animals.m4a", "fluency F.wav", "2018_letterL.wav", "aaah.wav"]
    assert [*map(task_in_name, names)] == [*Task]
    assert task_in_name("Mary F Noah.wav") is Task.PICTURE
