from tools.measures_page import PAGE, page


def test_the_docs_list_the_measures_as_the_catalogue_has_them():
    assert PAGE.read_text("utf-8") == page(), "Run: python -m tools.measures_page"
