from engine.text.form_table import FormTable


def test_every_form_gets_its_own_number_while_the_table_fills_and_grows():
    table = FormTable(int)
    for count in (0, 10, 3000, 60_000, 60_000):
        numbers = [*range(-count, count, 2), 5, 5]
        assert table(list(map(str, numbers))).tolist() == numbers


def test_a_form_is_not_worked_out_again():
    asked = []
    table = FormTable(lambda form: asked.append(form) or len(form))
    assert table(["wedding"]).tolist() == table(["wedding"]).tolist() == [7]
    assert asked == ["wedding"]
    assert table([""]).tolist() == [0] and table([]).tolist() == []
