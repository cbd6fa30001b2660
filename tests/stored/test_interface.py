from tests.stored.interface import broken_facts, current_facts, recorded_facts


def test_all_that_scripts_could_rely_on_is_still_there():
    assert broken_facts(recorded_facts(), current_facts()) == []


def test_a_request_may_only_widen_and_a_reply_may_not():
    narrow = {"shape ARequest needs a b", "shape ARequest.a is [string]"}
    wide = {"shape ARequest needs a", "shape ARequest.a is [string|Term]"}
    assert broken_facts(narrow, wide) == []
    assert broken_facts(wide, narrow) == sorted(wide)
    assert broken_facts(narrow, {"shape ARequest.a is string"}) == sorted(narrow)
    assert broken_facts({"shape A.a is string"}, {"shape A.a is string|Term"}) != []


def test_all_that_is_public_is_recorded():
    new = sorted(current_facts() - recorded_facts())
    assert new == [], "If these are meant to stay for good: python -m tests.stored.interface"
