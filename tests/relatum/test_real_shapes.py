"""Tables in the shapes that published data and common tools give them."""

import random

import pytest

import relatum
from relatum import TableFormat
from tests.data import file_of
from tests.messages import raising

RNG = random.Random(0)
ROWS = [(f"left{n}", f"right{n}", [RNG.randint(0, 10) for _ in range(4)]) for n in range(20)]
PAIRS = [row[:2] for row in ROWS]


def table(header, template):
    lines = (
        template.format(n=n, a=a, b=b, r=",".join(map(str, r)), m=sum(r) / 4, more=",1" * (n % 3))
        for n, (a, b, r) in enumerate(ROWS, 1)
    )
    return "\n".join([header, *lines])


@pytest.mark.parametrize(
    ("header", "template"),
    [
        ("No.,word1,word2,a,b,c,d", "{n},{a},{b},{r}"),
        ("word1,word2,similarity,Min,SE,a,b,c,d", "{a},{b},{m},0,1,{r}"),
        ("word1,word2,overall,a,b,c,d", "{a},{b},{m},{r}"),
        ("", "{n},{a},{b},{r},{m}"),
        ("", "{n},{a},n,{b},v,a long context of many words,and one more of the same kind,{m},{r}"),
    ],
)
def test_only_raters_are_read_as_raters(header, template):
    ratings = relatum.read_ratings(file_of(table(header, template)))
    assert ratings.pairs == PAIRS
    assert ratings.value.tolist() == [value for *_, values in ROWS for value in values]


def test_the_user_can_name_the_raters_columns():
    told = TableFormat(columns={"first rater": "b", "last rater": "c"})
    file = file_of(table("word1,word2,a,b,c,d", "{a},{b},{r}"))
    assert relatum.read_ratings(file, table_format=told).raters == ["b", "c"]


def test_long_ratings_with_an_unknown_rater_column_are_asked_about():
    rows = "".join(f"{a},{b},{who},{x}\n" for a, b, values in ROWS for who, x in enumerate(values))
    with raising("unclear_rater_column"):
        relatum.read_ratings(file_of("word1,word2,person,rating\n" + rows))


@pytest.mark.parametrize(
    ("header", "template", "separator", "column"),
    [
        ("", "S,{a},{b},{m}", "\t", None),
        ("", "{a},{b},{m},{r}{more}", "\t", "3"),
        ("WORD1,WORD2,POS,AVG_SCORE,SCORES..", "{a},{b},N,{m},{r}{more}", " ", None),
        ("#WORD1,WORD2,GOLDSTANDARD,POS1,POS2", "{a},{b},{m},n,n", ":", None),
        ("HITId,HITTypeId,Input.word1,Input.word2,score", "h{n},t{n},{a},{b},{m}", ",", None),
    ],
)
def test_benchmarks(header, template, separator, column):
    file = file_of(table(header, template).replace(",", separator))
    benchmark = relatum.read_benchmark(file, score_column=column)
    assert (benchmark.pairs, benchmark.scores.tolist()) == (PAIRS, [sum(r) / 4 for *_, r in ROWS])


@pytest.mark.parametrize(
    "content",
    [
        'Id,OwnerUserId,Tags,Body\n1,7,<a><b>,"Hi\nale, stout, porter, lager"\n2,8,<a>,x',
        "Id,OwnerUserId,Tags\n1,7,<a><b>\n2,8,<a>\n3,NULL,<c>\n4,9,NULL\n5,9,NULL",
        "Id,OwnerUserId,Tags\n" + "9,9,\n" * 1200 + "1,7,<a><b>\n2,8,<a>",
        "user,url,tags\n" + "8,2,a\n" * 1200 + '7,1,"a,b"',
        "user,url,tags\n7,1,\"['a', 'b']\"\n8,2,['a']\n9,3,NaN",
        'user,url,tags\n7,1,"[a, b]"\n8,2,[a]\n9,3,[]',
        'user,url,tags\n7,1,"{a,b}"\n8,2,{a}\n9,3,{}',
        '{"user":7,"url":1,"tags":[{"name":"a"},{"name":"b"}]}\n{"user":8,"url":2,"tags":["a"]}',
        'post_id,user_id,content,label,hashtags\n1,7,same,spam,"a,b"\n2,8,same,ham,a',
    ],
)
def test_folksonomies(content):
    folksonomy = relatum.read_folksonomy(file_of(content))
    assert (folksonomy.tags, folksonomy.uses.tolist()) == (["a", "b"], [2, 1])
    assert (folksonomy.report.raw.users, folksonomy.report.raw.resources) == (2, 2)
