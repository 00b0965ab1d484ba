import logging

from core.faults import keep_messages_out_of_logs


def test_a_librarys_traceback_is_logged_without_its_message(caplog):
    usual, name = logging.getLogRecordFactory(), "Quill" + "feather"
    keep_messages_out_of_logs()
    try:
        int(name)
    except ValueError:
        logging.getLogger("library").exception("Could not read %s", name)
    finally:
        logging.setLogRecordFactory(usual)
    assert "Unexpected ValueError" in caplog.text
    assert "int(name)" in caplog.text
    assert name not in caplog.text
