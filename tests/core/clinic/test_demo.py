from core.clinic.demo import open_demo
from core.clinic.patients import search
from core.clinic.standing import refresh_standing


def test_the_shipped_patient_list_says_what_the_histories_say(tmp_path):
    clinic = open_demo(tmp_path / "demo")

    def standings():
        return {p.name: (p.latest_result, p.declined_in) for p in search(clinic)[0]}

    shipped = standings()
    for patient in search(clinic)[0]:
        with clinic.writing() as session:
            refresh_standing(session, patient.id)
    assert standings() == shipped
    assert shipped["Ada Example"][1] and not shipped["Ben Sample"][1]
    clinic.close()
