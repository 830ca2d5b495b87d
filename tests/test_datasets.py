from linreg import datasets


def test_the_split_is_fixed_and_covers_every_sale():
    train, test = datasets.sacramento_train(), datasets.sacramento_test()
    assert (len(train), len(test)) == (745, 187)
    assert sorted([*train.index, *test.index]) == list(range(932))


def test_no_address_is_on_both_sides_of_the_split():
    assert datasets.sacramento().duplicated().sum() == 2
    shared = datasets.sacramento_train().merge(
        datasets.sacramento_test(), on=["latitude", "longitude"]
    )
    assert shared.empty


def test_editing_a_table_does_not_change_the_next_one():
    houses = datasets.five_houses()
    houses.loc[0, "price"] = 0
    assert datasets.five_houses().price[0] == 285
