from tests.stored.interface import current_facts, recorded_facts


def test_all_that_scripts_could_rely_on_is_still_there():
    assert sorted(recorded_facts() - current_facts()) == []


def test_all_that_is_public_is_recorded():
    new = sorted(current_facts() - recorded_facts())
    assert new == [], "If these are meant to stay for good: python -m tests.stored.interface"
