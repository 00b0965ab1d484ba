from tests.support.kills import Ordeal


def test_nothing_acknowledged_is_lost_or_doubled_and_work_resumes(tmp_path, database_url):
    with Ordeal(tmp_path / "clinic", database_url) as ordeal:
        ordeal.during_recording()
        ordeal.during_upload()
        ordeal.during_analysis("workers")
        ordeal.during_training("server", within_s=1)
        recordings, models = ordeal.check()
    assert recordings > 10
    assert models >= 1
