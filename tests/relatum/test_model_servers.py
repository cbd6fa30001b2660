"""The client for model servers, against a stand-in that fails as the real ones do."""

import json
import math
import time
from dataclasses import replace
from email.utils import formatdate

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from relatum import Ratings, RelatumError, WordPair
from relatum.judgments.ratings.rank_agreement import beside_raters, spearman_rest
from relatum.measures.served.embeddings import ServerCosine
from relatum.measures.served.judge import Judge
from relatum.sources.models.replies import FileReplies
from relatum.sources.models.server import ServerModel
from tests.messages import raising
from tests.models import completion, failure, served_vector

KEY = "sk-very-secret-1234"
PAIR = [("cat", "dog")]


@pytest.fixture
def waits():
    return []


@pytest.fixture
def server(stand_in, waits):
    return ServerModel(stand_in.address, "small", KEY, waits.append)


@pytest.fixture
def cosine(server, tmp_path):
    return ServerCosine(server, FileReplies(tmp_path / "kept"), calls_allowed=100)


@pytest.fixture
def judge(server, tmp_path):
    return Judge(server, FileReplies(tmp_path / "kept"), "Rate them.", calls_allowed=100)


@pytest.mark.parametrize("packed", [False, True])
def test_embeddings_are_sorted_normalised_batched_and_kept(stand_in, cosine, packed):
    stand_in.packed, cosine = packed, replace(cosine, prefix="q: ")
    pairs = [*((f"a{n}", f"b{n}") for n in range(50)), ("a0", " ")]
    vectors = [[served_vector(f"q: {word}") for word in pair] for pair in pairs[:-1]]
    expected = [a @ b / np.linalg.norm(a) / np.linalg.norm(b) for a, b in vectors]
    assert cosine.calls_for(pairs) == 2 and not stand_in.requests
    assert_allclose(cosine.score(pairs), [*expected, np.nan], atol=1e-6)
    assert [len(request["input"]) for request in stand_in.requests] == [64, 36]
    assert {(r["model"], r["encoding_format"], len(r)) for r in stand_in.requests} == {
        ("small", "float", 3)
    }
    assert set(stand_in.keys) == {f"Bearer {KEY}"} and KEY not in repr(cosine)
    assert_allclose(
        replace(cosine, calls_allowed=0).score(pairs[::-1])[::-1][:-1], expected, atol=1e-6
    )
    assert len(stand_in.requests) == 2


@pytest.mark.parametrize(
    ("fault", "wait"),
    [
        *((failure(status), 0.5) for status in (408, 409, 429, 500, 502, 503)),
        ((503, b"<html>Loading</html>", {}), 0.5),
        ("drop", 0.5),
        (failure(429, headers={"Retry-After": "7"}), 7),
        (failure(429, headers={"retry-after-ms": "250", "Retry-After": "7"}), 0.25),
        (failure(429, headers={"Retry-After": "soon"}), 0.5),
        (failure(429, headers={"Retry-After": "nan"}), 0.5),
    ],
)
def test_a_passing_fault_is_tried_again(stand_in, cosine, waits, fault, wait):
    stand_in.planned = [fault]
    assert np.isfinite(cosine.score(PAIR)).all()
    assert waits == [wait]


def test_waits_double_and_end_and_a_date_is_obeyed(stand_in, cosine, waits):
    too_long = failure(500, "input is too large to process", code=500)
    stand_in.planned = [too_long] * 6
    with raising("server_busy", "500", "too large"):
        cosine.score(PAIR)
    assert waits == [0.5, 1, 2, 4, 8]
    stand_in.planned = [
        failure(429, headers={"Retry-After": formatdate(time.time() + 90, usegmt=True)})
    ]
    cosine.score(PAIR)
    assert 60 < waits[-1] <= 90


def vectors(*embeddings, indexes=(0, 1)):
    return (
        200,
        {"data": [{"index": i, "embedding": e} for i, e in zip(indexes, embeddings, strict=False)]},
        {},
    )


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (failure(429, type="insufficient_quota"), ["no_credit"]),
        (failure(429, headers={"Retry-After": "3600"}), ["server_busy", 60]),
        (failure(401, f"Incorrect API key provided: {KEY[:9]}***"), ["key_refused"]),
        (failure(400, f"Bad header Bearer {KEY}"), ["server_refused", "Bad header"]),
        (failure(400, "maximum context length is 8192"), ["server_refused", "8192"]),
        (failure(400, "Pooling type 'none'", code=400), ["server_refused", "Pooling"]),
        (failure(404, "model not found, try pulling it"), ["server_refused", "pulling"]),
        (failure(501, "Start it with --embeddings", code=501), ["server_refused", "--embeddings"]),
        ((400, {"error": "plain text"}, {}), ["server_refused", "plain text"]),
        ((307, b"", {"Location": "/v1/embeddings"}), ["server_refused", "307"]),
        ((200, b"<html></html>", {}), ["bad_reply"]),
        ((200, {"data": None}, {}), ["bad_reply"]),
        (vectors([1, 2]), ["bad_reply"]),
        (vectors([1, 2], [1]), ["bad_reply"]),
        (vectors([], []), ["bad_reply"]),
        (vectors([1, 2], [1, None]), ["bad_reply"]),
        (vectors([[1], [2]], [[1], [2]]), ["bad_reply"]),
        (vectors([1, 2], [3, 4], indexes=(0, 0)), ["bad_reply"]),
    ],
)
def test_a_lasting_fault_is_named_at_once_without_the_key(stand_in, cosine, fault, cause):
    stand_in.planned = [fault, fault]
    with raising(*cause):
        cosine.score(PAIR)
    assert len(stand_in.requests) == 1
    with pytest.raises(RelatumError) as caught:
        cosine.score(PAIR)
    assert KEY[:6] not in str(caught.value)
    assert np.isfinite(cosine.score(PAIR)).all()  # Nothing wrong was kept.


def test_a_model_that_changes_its_width_is_noticed(stand_in, cosine):
    cosine.score(PAIR)
    stand_in.planned = [vectors([1, 2])]
    with raising("measure_changed"):
        cosine.score([("cat", "eel")])


def test_calls_need_an_allowance_and_a_broken_run_resumes(stand_in, judge):
    pairs = [*((f"word{n}", "x" * n) for n in range(1, 6)), ("x", "word1")]
    with raising("calls_not_confirmed", 5):
        replace(judge, calls_allowed=4).score(pairs)
    assert not stand_in.requests
    stand_in.planned = [None, None, failure(429, type="insufficient_quota")]
    with raising("no_credit"):
        judge.score(pairs)
    assert judge.calls_for(pairs) == 3
    scores = judge.score(pairs)
    assert (len(stand_in.requests), scores[0], len(set(scores))) == (6, scores[-1], 5)
    assert_array_equal(judge.score(pairs), scores)
    assert len(stand_in.requests) == 6
    assert replace(judge, instructions="Other.").calls_for(pairs) == 5
    assert "Rate them." in stand_in.requests[0]["messages"][0]["content"]


def test_options_that_a_model_refuses_are_dropped_once(stand_in, judge):
    stand_in.planned = [
        failure(400, "Use 'max_completion_tokens' instead.", param="max_tokens"),
        failure(400, "Only the default is supported.", param="temperature"),
        failure(400, "logprobs is not supported with this model"),
    ]
    assert np.isfinite(judge.score([*PAIR, ("a", "b")])).all()
    first, *_, last = stand_in.requests
    assert (first["max_tokens"], first["temperature"], first["top_logprobs"]) == (24, 0, 20)
    assert (len(stand_in.requests), set(last)) == (
        5,
        {"model", "messages", "seed", "max_completion_tokens"},
    )
    stand_in.planned = [failure(400, param="temperature"), (200, {"choices": []}, {})]
    for cause in ("server_refused", "bad_reply"):
        with raising(cause):
            judge.score([("c", "d")])


@pytest.mark.parametrize(
    ("reply", "rating"),
    [
        *((completion(text), 7) for text in ("7", " 7.\n", "**7**", "Rating: 7/10", "7 out of 10")),
        (completion("From 0 to 10, the 80s get 7"), 7),
        (completion("<think>3 or 4?</think>7"), 7),
        (completion("7,5"), 7.5),
        (completion("7, because they", finish="length"), 7),
        *(
            (completion(text), math.nan)
            for text in (None, "", "Seven", "7 or 8", "7-8", "11", "-1", "<think>7", "9" * 5000)
        ),
        (completion("I would say 1", finish="length"), math.nan),
        ({"choices": [{"message": None, "logprobs": {"content": [None, {}]}}]}, math.nan),
        (completion("8", {"8": 0.5, " 8": 0.1, "6": 0.2, "The": 0.1, "12": 0.1, "0": 0}), 7.5),
        (completion("It is 8", {"It is ": 1}, {"8": 0.75, "4": 0.25}), 7),
        (completion("10", {"10": 0.8, "9": 0.1, "1": 0.1}), 9),
        # These models write 10 as two tokens.
        (completion("10", {"1": 0.8, "9": 0.2}, {"0": 0.75, ".": 0.25}), 0.6 * 10 + 0.2 + 1.8),
        (completion("9", {"9": 0.7, "1": 0.3}), 9.3),
        (completion("0", {"0": 0.7, "1": 0.3}), 0.3),
        (completion("1", {"1": 0.5, "2": 0.5}), 1.5),
        (completion("7.5", {"7": 0.6, "2": 0.4}, {".": 1}, {"5": 1}), 7.5),
        (completion("Of 0-10: 7", {"Of ": 1}, {"0": 1}, {"-": 1}), 7),
    ],
)
def test_reading_a_rating(stand_in, judge, reply, rating):
    stand_in.planned = [(200, json.dumps(reply).encode(), {})]
    assert judge.score(PAIR)[0] == pytest.approx(rating, nan_ok=True)
    assert judge.calls_for(PAIR) == 0


def test_a_measure_meets_the_other_raters_on_a_raters_own_terms():
    rng = np.random.default_rng(0)
    truth = rng.normal(size=400)
    rows = [
        (f"r{rater}", pair, truth[pair] + rng.normal()) for rater in range(5) for pair in range(400)
    ]
    ratings = Ratings.from_rows([WordPair(f"a{n}", "b") for n in range(400)], rows)
    like_a_rater = beside_raters(ratings, truth + rng.normal(size=400))
    assert like_a_rater["rater"] == pytest.approx(spearman_rest(ratings).value)
    assert like_a_rater["measure"] == pytest.approx(like_a_rater["rater"], abs=0.06)
    # The mean of four others has a reliability of 0.8.
    assert beside_raters(ratings, truth)["measure"] == pytest.approx(0.8**0.5, abs=0.03)
    assert beside_raters(ratings, truth * np.nan) is None
