def test_a_study_shows_its_groups(news):
    page = news._repr_html_()
    assert all(f">{cell}<" in page for cell in ("officers", "newcomers", f"{news.scores()['power'][0]:+.2f}"))
    assert "No event meets the filter" in news.filter("predicate == 'run' and in_quote")._repr_html_()


def test_a_docs_entities_show_as_tables_of_text(nlp):
    entities = nlp("The officer arrested Maria near the <b>gate</b>.")._.entity_power
    assert all(f">{cell}<" in entities._repr_html_() for cell in ("officer", "Maria", "+1.00", "power_in_context"))
    page = entities["Maria"]._repr_html_()
    assert all(part in page for part in (">theme<", ">arrest<", ">-1.00<", "&lt;b&gt;"))
    assert "<b>" not in page


def test_a_long_table_says_that_it_is_cut(nlp):
    page = nlp("Maria thanked Thomas. " * 21)._.entity_power["Maria"]._repr_html_()
    assert page.count(">agent<") == 20
    assert "21 events. The first 20 are shown." in page
