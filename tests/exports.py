"""Made-up files in the shapes that tools and people give them, each with what it holds."""

import csv
import io
import json
import random
import struct
import tarfile
import unicodedata
from statistics import mean

from relatum.files.write import write_rows

PAIRS = [
    *(("violin", "cello"), ("t-shirt", "jeans"), ("ice cream", "cone"), ("harbour", "ship")),
    *(("pencil", "thunder"), ("moss", "wallet"), ("total", "sum")),
]
_RNG = random.Random(1)
RATERS = ["ann", "bo", "cy", "di", "ed"]
GIVEN = {
    pair: [min(7, max(1, level + _RNG.randint(-1, 1))) for _ in RATERS]
    for pair, level in zip(PAIRS, (7, 5, 6, 4, 1, 2, 6), strict=True)
}
LONG = [(who, *pair, GIVEN[pair][at]) for at, who in enumerate(RATERS) for pair in PAIRS]
WIDE = [(*pair, *values) for pair, values in GIVEN.items()]
BY_RATER = [[GIVEN[pair][at] for pair in PAIRS] for at in range(len(RATERS))]
COLUMNS = list(zip(*GIVEN.values(), strict=True))
LABELS = {1: "1 - Not at all", 4: "Somewhat (4)", 7: "7. very related"}


def table(*rows, separator=","):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows(rows)
    return out.getvalue()


def tar(files, mode="w:gz"):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode=mode) as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(text.encode())
            archive.addfile(entry, io.BytesIO(text.encode()))
    return out.getvalue()


def _titles(template):
    return [template.format(*pair, n=n) for n, pair in enumerate(PAIRS, 1)]


def _survey(template, before=("Timestamp",), after=(), label=lambda value: value):
    more = {
        "Timestamp": "2029/05/0{n} 2:15:00 PM CET",
        "Age": "3{n}",
        "Any comments?": "fine, no. {n}",
    }
    more |= {
        "Response ID": "{n}",
        "Seed": "99{n}17",
        "Start language": "de",
        "Total time": "8{n}.5",
    }
    rows = (
        [
            *(more[x].format(n=n) for x in before),
            *map(label, values),
            *(more[x].format(n=n) for x in after),
        ]
        for n, values in enumerate(BY_RATER, 1)
    )
    return [[*before, *_titles(template), *after], *rows]


def _qualtrics(with_ids):
    names = [
        "StartDate",
        "Status",
        "Duration (in seconds)",
        "ResponseId",
        *_titles("Q4_{n}"),
        "Q5_First Click",
    ]
    questions = [
        *names[:4],
        *_titles("Rate each pair.\nUse the whole scale. - {} - {}"),
        "Timing - First Click",
    ]
    ids = [[json.dumps({"ImportId": name}) for name in names]] * with_ids
    preview = ["2029-05-01 09:00:00", "Survey Preview", 9, "R_0", *[1] * len(PAIRS), 0.5]
    unfinished = ["2029-05-01 09:30:00", "IP Address", 3, "R_x", *[""] * (len(PAIRS) + 1)]
    rows = (
        ["2029-05-02 10:00:00", "IP Address", 200 + n, f"R_{n}", *x, 2.5]
        for n, x in enumerate(BY_RATER)
    )
    return table(names, questions, *ids, preview, *rows, unfinished)


def _jspsych(names, trial):
    rows = []
    for who in RATERS:
        trials = [("instructions", "", *[""] * len(names))]
        for rater, *pair, value in LONG:
            trials += trial(pair, value) if rater == who else []
        trials.append(("survey-text", '{"age":"31"}', *[""] * len(names)))
        rows += [(at, *cells) for at, cells in enumerate(trials)]
    return table(("trial_index", "trial_type", "response", *names), *rows)


def _mturk(inputs, answers, rows):
    header = ["HITId", "Reward", "AssignmentId", "WorkerId", "AssignmentStatus", *inputs, *answers]
    lines = [[f"H{n}", "$0.10", f"A{n}", who, "Approved", *x] for n, (who, *x) in enumerate(rows)]
    rejected = ["H0", "$0.10", "Ax", "spammer", "Rejected", *lines[0][5:]]
    return table(
        [*header, "Answer.comment", "Approve", "Reject"], *([*x, "ok"] for x in (*lines, rejected))
    )


def _label_studio():
    def annotation(by, value):
        return {"completed_by": by, "result": [{"from_name": "r", "value": {"rating": value}}]}

    skipped = {"completed_by": 9, "was_cancelled": True, "result": []}
    return json.dumps(
        [
            {
                "id": n,
                "annotations": [*map(annotation, range(5), values), skipped],
                "data": {"a": a, "b": b},
            }
            for n, (a, b, *values) in enumerate(WIDE)
        ]
    )


def _nearly_mean(at, values):
    return f"{mean(sorted(values)[1:] if at in (1, 4) else values):.2f}"


_HEADER = ("word1", "word2", *RATERS)
_SPELT = {"ann": ("Ann", "ann "), "bo": ("Zoë", unicodedata.normalize("NFD", "Zoë"))}
RATINGS = {
    "Google Forms, a grid": table(
        *_survey("How close in meaning? [{} - {}]", after=("Any comments?",))
    ),
    "Google Forms, labelled": table(*_survey("{n}. {} / {}", label=lambda x: LABELS.get(x, x))),
    "a question a pair": table(*_survey('How related are "{}" and "{}"?', ("Timestamp", "Age"))),
    "a sentence a pair": table(*_survey("How similar are {} and {} in meaning?", ("Age",))),
    "a survey as a workbook": write_rows(_survey("{} vs. {} (1-7)"), file_format="xlsx"),
    "LimeSurvey": table(
        *_survey(
            "G1Q2. Please rate. [{}, {}]",
            ("Response ID", "Start language", "Seed"),
            ("Total time",),
        ),
        separator=";",
    ),
    "Qualtrics": _qualtrics(with_ids=True),
    "Qualtrics, legacy": _qualtrics(with_ids=False),
    "a pair in a cell, wide": table(("item", *RATERS), *((f"{a} - {b}", *x) for a, b, *x in WIDE)),
    "a pair in a cell, no header": table(*((f"{a} – {b}", *x) for a, b, *x in WIDE)),
    "a pair in a cell, long": table(
        ("subject", "pair", "rating"), *((r, f"{a}/{b}", x) for r, a, b, x in LONG)
    ),
    "labelled answers": table(_HEADER, *([LABELS.get(x, x) for x in row] for row in WIDE)),
    "a mean that drops outliers": table(
        *((a, b, _nearly_mean(at, x), *x) for at, (a, b, *x) in enumerate(WIDE)), separator="\t"
    ),
    "totals": table(_HEADER, *WIDE, ("Total", "all items", *map(sum, COLUMNS))),
    "means and an empty cell": table(
        _HEADER, *WIDE, ("Mean", "", *(f"{mean(x):.1f}" for x in COLUMNS))
    ),
    "totals in another language": table(_HEADER, *WIDE, ("Yhteensä", "kaikki", *map(sum, COLUMNS))),
    "raters spelt in two ways": table(
        ("rater", "word1", "word2", "rating"),
        *((_SPELT.get(who, (who, who))[at % 2], *x) for at, (who, *x) in enumerate(LONG)),
    ),
    "jsPsych, with words": _jspsych(
        ("word1", "word2"),
        lambda pair, x: [
            ("html-keyboard-response", "f", *pair),
            ("survey-likert", f'{{"Q0":{x}}}', *pair),
        ],
    ),
    "jsPsych, with a stimulus": _jspsych(
        ("stimulus",),
        lambda pair, x: [
            ("html-slider-response", x, "<p>How close?</p><h2>{} &ndash; {}</h2>".format(*pair))
        ],
    ),
    "jsPsych, with named answers": _jspsych(
        (), lambda pair, x: [("survey-likert", json.dumps({" - ".join(pair): x}))]
    ),
    "Label Studio, CSV": table(
        ("annotation_id", "annotator", "closeness", "id", "lead_time", "one", "other"),
        *(
            (n, RATERS.index(r), json.dumps([{"number": x}]), 1, 2.5, a, b)
            for n, (r, a, b, x) in enumerate(LONG)
        ),
    ),
    "Label Studio, JSON": _label_studio(),
    "Mechanical Turk": _mturk(("Input.cue", "Input.target"), ("Answer.closeness",), LONG),
    "Mechanical Turk, radio buttons": _mturk(
        ("Input.w1", "Input.w2"),
        [f"Answer.rating.{n}" for n in range(1, 8)],
        [(*row, *(str(n == x).lower() for n in range(1, 8))) for *row, x in LONG],
    ),
    "Mechanical Turk, JSON": _mturk(
        ("Input.w1", "Input.w2"),
        ["Answer.taskAnswers"],
        [(*row, json.dumps([{"q": {n: n == x for n in range(1, 8)}}])) for *row, x in LONG],
    ),
    "Mechanical Turk, several pairs": _mturk(
        [name for n in range(len(PAIRS)) for name in (f"Input.word1_{n}", f"Input.word2_{n}")],
        [f"Answer.q{n}" for n in range(len(PAIRS))],
        [
            (who, *(w for pair in PAIRS for w in pair), *x)
            for who, x in zip(RATERS, BY_RATER, strict=True)
        ],
    ),
}
"""Each holds the ratings in `GIVEN`."""

WITH_CODES = table(
    (*_HEADER, "late"), *((*row, (-99, 999, "")[at % 3]) for at, row in enumerate(WIDE))
)
_WORDS = [
    f"{a}{b}"
    for a in "bcdfghjklmnpqrst"
    for b in ("an", "en", "in", "on", "un", "ar", "er", "ir", "or", "ur", "as", "es", "is", "os")
]
RAGGED = [
    (word, "x", *[3, 4, 5, 3, 4, 5, 2][: 7 if at == 215 else 4]) for at, word in enumerate(_WORDS)
]

ENCODED = {
    "cp1250": "żaba ręka pszczoła jabłko księżyc słońce wąż łąka gwóźdź część święto węgiel",
    "cp1251": "облако дождь яблоко груша учитель школа дорога машина солнце зима берёза ручей",
    "cp1253": "σύννεφο βροχή μήλο αχλάδι δάσκαλος νερό άνεμος χειμώνας δέντρο ποτάμι σπίτι πόρτα",
    "cp1252": "forêt rivière élève école château fenêtre crème gâteau été hiver garçon mère",
    "windows-1252": "Mädchen Straße Bär Tür Löwe Größe Käse Brücke Fuß Müll Öl Hütte",
    "cp932": "学校 先生 りんご みかん 電車 くるま テレビ ラジオ 山 川 ねこ いぬ",
}

SCORED = [
    *(("violin", "cello", 9), ("rye", "barley", 8), ("cello", "drum", 6)),
    *(("rye", "fern", 4), ("violin", "fern", 2), ("drum", "barley", 1)),
]
VECTORS = {
    **{"violin": (1, 0, 0), "cello": (4, 3, 0), "drum": (0, 1, 0)},
    **{"rye": (0, 0, 2), "barley": (0, 3, 4), "fern": (3, 0, 4)},
}
COSINES = [0.8, 0.8, 0.6, 0.8, 0.6, 0.6]


def vectors(key="{}", more=(), header=True):
    lines = [
        f"{key.format(word)} {' '.join(map(str, x))}\n".encode() for word, x in VECTORS.items()
    ]
    lines = [*(token + b" 0.5 0.5 0.5\n" for token in more), *lines]
    return b"".join([f"{len(lines)} 3\n".encode()] * header + lines)


VECTOR_FILES = {
    "broken tokens": vectors(more=(b"\x02\x9f", b"na\xefve")),
    "a first byte as a pickle's": vectors(more=(b"\x80\x04",), header=False),
    "ConceptNet": vectors("/c/de/{}"),
    "ConceptNet, several languages": vectors("/c/en/{}", more=(b"/c/af/rye",)),
    "parts of speech": vectors("{}_NOUN"),
    "parts of speech, binary": b"6 3\n"
    + b"".join(f"{w}|NOUN ".encode() + struct.pack("<3f", *x) for w, x in VECTORS.items()),
}

PARENTS = {
    **{"instrument": "thing", "plant": "thing", "strings": "instrument", "grain": "plant"},
    **{"violin": "strings", "cello": "strings", "drum": "instrument"},
    **{"rye": "grain", "barley": "grain", "fern": "plant"},
}
PATHS = [1 / 3, 1 / 3, 1 / 4, 1 / 4, 1 / 6, 1 / 6]
_CONCEPTS = ["thing", *PARENTS]


def _tree_number(name):
    return (
        f"{_tree_number(PARENTS[name])}.{100 + _CONCEPTS.index(name)}" if name in PARENTS else "J77"
    )


def _each(template):
    return "".join(template.format(child=child, parent=parent) for child, parent in PARENTS.items())


TAXONOMIES = {
    "MeSH ASCII": "".join(
        f"*NEWRECORD\nRECTYPE = D\nMH = {name.title()}\nENTRY = Old {name}|T073|NON|EQV\n"
        f"MN = {_tree_number(name)}\nUI = D9{at:05}\n\n"
        for at, name in enumerate(_CONCEPTS)
    ),
    "WN-LMF": '<?xml version="1.0"?><LexicalResource><Lexicon id="x">'
    + "".join(
        f'<LexicalEntry><Lemma writtenForm="{name}"/><Sense synset="x-{name}"/></LexicalEntry>'
        for name in _CONCEPTS
    )
    + '<LexicalEntry><Lemma writtenForm="drum"/><Sense synset="v1"/></LexicalEntry>'
    + '<Synset id="v1" partOfSpeech="v"/><Synset id="x-thing" partOfSpeech="n"/>'
    + _each(
        '<Synset id="x-{child}" partOfSpeech="n"><SynsetRelation relType="hypernym" '
        'target="x-{parent}"/><SynsetRelation relType="similar" target="x-fern"/></Synset>'
    )
    + "</Lexicon></LexicalResource>",
    "conditional OBO links": "format-version: 1.4\n[Term]\nid: X:thing\nname: thing\n"
    + _each(
        '[Term]\nid: X:{child}\nname: {child}\nis_a: X:{parent} {{a="b"}} ! gci_relation=\n'
        'is_a: X:grain {{source="a", gci_relation="part_of", gci_filler="X:9"}} ! grain\n'
    ),
    "xml:base": '<Ontology xmlns="http://www.w3.org/2002/07/owl#" xml:base="http://example.org/a/">'
    + _each(
        '<SubClassOf><Class IRI="{child}"/><Class IRI="http://example.org/a/{parent}"/></SubClassOf>'
    )
    + "</Ontology>",
    "a tar of one file": tar(
        {"README": "x", "a/tree.csv": table(("child", "parent"), *PARENTS.items())}
    ),
}

_PEOPLE = [
    ("miller", "41", "$31,250", "03/14/1970", "01103", "SW1A 1AA", "ok"),
    ("miller", "42", "$32,000", "03/15/1970", "1104", "sw1a 2bb", "Long.\nYes, very, very long"),
    ("miller", "46", "$35,750", "03/19/1970", "01129", "SW1A 9ZZ", ""),
    ("pilot", "70", "$2,100,000", "12/30/1999", "85701", "EH1 1AA", "a;=2+2"),
    ("pilot", "71", "$2,200,000", "12/31/1999", "85712", "EH1 2NG", "=A1"),
    ("pilot", "75", "$2,600,000", "01/01/2000", "85749", "EH1 3QR", ""),
]
NAMES = ("job", "age", "pay", "born", "ZIP", "home", "remark")
GENERALISED = [
    ("miller", "43", "$33000", "1970-03-16", "011**", "SW1A ***"),
    ("pilot", "72", "$2300000", "1999-12-31", "857**", "EH1 ****"),
]
REMARKS = ["", "", "'=A1", "Long.\nYes, very, very long", "a;'=2+2", "ok"]
_QUESTIONS = [f"What is your {name}?" for name in NAMES]
PEOPLE = {
    "plain": table(NAMES, *_PEOPLE),
    "a padded title": table(("Staff", *[""] * 6), NAMES, *_PEOPLE),
    "questions": table(NAMES, _QUESTIONS, *_PEOPLE),
    "Qualtrics and totals": table(
        NAMES, _QUESTIONS, ['{"ImportId":"QID1"}'] * 7, *_PEOPLE, ("Total", 345, *[""] * 5)
    ),
    "joined files": table(NAMES, *_PEOPLE[:3], NAMES, *_PEOPLE[3:]),
}
NO_HEADER = table(*_PEOPLE)

_POST = "{}\t{:032x}\thttp://example.org\n"
BIBSONOMY = tar(
    {
        "dump/tas": "".join(
            f"{user}\t{tag}\t{10 + user}\t1\t2029-01-01 10:00:00\n"
            for user in (1, 2)
            for tag in ("maps", "art")
        ),
        "dump/bookmark": _POST.format(11, 7) + _POST.format(12, 7),
        "dump/._tas": "from macOS",
    }
)
TAG_IDS = "userID,tagID,itemID\n1,1,5\n2,1,5\n1,2,6\n"
TAG_NAMES = "tagID,tagValue\n1,earth, wind,fire\n2,soul\n"
