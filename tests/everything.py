"""A project that holds one of everything, with simulated raters, and a way to visit all of it."""

import re
from html.parser import HTMLParser
from urllib.parse import urldefrag, urljoin

from annotate.models import Campaign
from tests.study import Person, open_campaign, sweep, upload, work

WORDS = ["cat", "dog", "pet", "fish", "car", "bus", "road", "train"]


def write_toy_wordnet(folder):
    """Nine invented entries in WordNet's own format, as a folder for NLTK's data path."""
    parents = {"thing": None, "pet": "thing", "road": "thing"}
    parents |= dict.fromkeys(("cat", "dog", "fish"), "pet") | dict.fromkeys(
        WORDS[4:6] + WORDS[7:], "road"
    )
    place = {word: f"{at:08}" for at, word in enumerate(parents, 1)}
    data, index, counts = [], [], ["wnver::toy"]
    for word, parent in parents.items():
        pointers = f"001 @ {place[parent]} n 0000" if parent else "000"
        data.append(f"{place[word]} 03 n 01 {word} 0 {pointers} | a kind of {parent}")
        index.append(f"{word} n 1 0 1 0 {place[word]}")
        count = {"thing": "100 ROOT", "pet": 50, "road": 40}.get(word, len(word))
        counts.append(f"{int(place[word])}n {count}")
    files = {"wordnet/data.noun": data, "wordnet/index.noun": index, "wordnet/noun.exc": []}
    files |= {f"wordnet_ic/ic-{name}.dat": counts for name in ("brown", "brown-resnik-add1")}
    for name, lines in files.items():
        (folder / "corpora" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "corpora" / name).write_text("".join(f"{line}\n" for line in lines))
    return str(folder)


def fill_project(team, text=str):
    """`text` is applied to whatever a user could have written. Return the open campaign."""
    project, owner, api = team.project, team.client("owner"), team.api("owner")
    words = [text(word) for word in WORDS]
    cat, dog, pet, fish, car, bus, road, train = words
    pairs = [(cat, dog), (bus, car), (cat, pet), (car, road), (fish, train), (bus, dog), (dog, pet)]

    def send(address, name, rows, **fields):
        file = upload("".join("\t".join(map(str, row)) + "\n" for row in rows), text(name) + ".tsv")
        response = owner.post(
            f"/api/v1/{address}/", {"project": project.id, "file": file, **fields}
        )
        assert response.status_code == 201, response.content
        return response.json()

    def source(kind, rows, name=None):
        made = api.post("sources/", kind=kind, upload=send("uploads", name or kind, rows)["id"])
        work()
        assert api.get(f"sources/{made['id']}/")["job"]["state"] == "done"
        return made["id"]

    api.request("patch", f"projects/{project.id}/", name=text("All"), description=text("Of it"))
    api.post("invitations/", project=project.id)
    api.post("tokens/", name=text("script"))
    posts = [[cat, dog, pet], [cat, dog], [cat, fish, pet], [car, bus, road], [car, road, train]]
    assignments = [
        (f"u{user}", tag, f"r{resource}")
        for user in range(8)
        for resource, tags in enumerate(posts)
        for at, tag in enumerate(tags)
        if (user + resource + at) % 4
    ]
    folksonomy = source("folksonomy", [("user", "tag", "resource"), *assignments, ("u9", "", "r1")])
    tree = [*((one, pet) for one in (cat, dog, fish)), (car, road), (bus, road), (train, road)]
    taxonomy = source("taxonomy", [("child", "parent"), *tree, (pet, "thing"), (road, "thing")])
    other = source("taxonomy", [("child", "parent"), (cat, fish), (bus, fish)], "other")
    api.post("sources/combine/", parts=[taxonomy, other])
    source("corpus", [[" ".join(post)] for post in posts * 5])
    source("vectors", [(word, at, 8 - at, at % 3) for at, word in enumerate(WORDS)])
    source("scores", [(*pair, at % 4) for at, pair in enumerate(pairs)])
    counts = source("counts", [(word, 3 + at) for at, word in enumerate(words)])
    api.post("measures/", source=taxonomy, kind="lin", counts=counts, name=text("lin"))

    vocabulary = api.post("vocabularies/", source=folksonomy, name=text("Words"))["id"]
    api.post(f"vocabularies/{vocabulary}/add/", words=words)
    api.post("pair-sets/generate/", vocabulary=vocabulary, count=6, name=text("Drawn"))
    work()

    pilot = api.post(f"vocabularies/{vocabulary}/pilot/")["id"]
    api.request("patch", f"campaigns/{pilot}/", simulated=True)
    api.post(f"campaigns/{pilot}/launch/")
    tester = Person(Campaign.objects.get(pk=pilot), "tester")
    for at, item in enumerate(tester.items):
        tester.send(at, **({"skip": True} if fish in item.values() else {"value": at % 3}))
    tester.finish()

    def value(pair):
        return len(pair[0] + pair[1]) % 5 + 5 * (pair in map(tuple, map(sorted, pairs[:3])))

    paid = open_campaign(
        project,
        pairs,
        name=text("Paid"),
        simulated=True,
        ratings_per_pair=4,
        reward="0.90",
        consent=text("Consent"),
        attention_checks=2,
        texts={"title": text("How close?"), "instructions": text("Think.")},
        labels={"5": text("half")},
        background=[{"question": text("Age")}, {"question": text("Favourite")}],
        ask_comment=True,
    )
    for at in range(5):
        person = Person(paid, text(f"person-{at}"), consent=1)
        person.answer_all(lambda pair, at=at: value(pair) + at % 2)
        answers = [str(30 + at), words[at]]
        person.api.post("finish/", background=answers, comment=f"{text('Liked')} {words[at]}")
        if at == 0:
            decision = {"ids": [person.rater.id], "reason": text("Too quick")}
            api.post(f"campaigns/{paid.id}/exclude/", **decision)
            api.post(f"campaigns/{paid.id}/pay/", bonus="0.25", **decision)
    compared = open_campaign(
        project, pairs, name=text("Compared"), simulated=True, kind="comparison", ratings_per_pair=4
    )
    for at in range(3):
        if compared.units.short().exists():
            Person(compared, f"chooser-{at}").complete(value)
    ratings = [(text(who), *pair, value(pair) + len(who)) for who in ("a", "b") for pair in pairs]
    header = ("rater", "word1", "word2", "rating")
    send("campaigns/import", "ratings", [header, *ratings], simulated=True)
    scored = send("uploads", "published", [(*pair, at) for at, pair in enumerate(pairs)])
    api.post("benchmarks/", upload=scored["id"])
    sweep()
    work()
    api.post("studies/", source=folksonomy)
    for measure in api.get(f"measures/?project={project.id}")["results"][:2]:
        api.post(f"measures/{measure['id']}/related/")

    columns = [
        {"name": text("Age"), "use": "protect"},
        {"name": text("Favourite"), "use": taxonomy},
    ]
    answers = api.post(
        "releases/", kind="answers", campaign=paid.id, settings={"k": 2, "columns": columns}
    )
    settings = {"k": 2, "taxonomy": taxonomy}
    api.post("releases/", kind="folksonomy", source=folksonomy, settings=settings)
    api.post(
        "releases/", kind="comments", campaign=paid.id, settings=settings | {"sensitive": [pet]}
    )
    table = send("uploads", "people", [(text("likes"), "age"), *zip(words, range(8), strict=True)])
    columns = [{"name": text("likes"), "use": "flat"}, {"name": "age", "use": "number"}]
    api.post("releases/", kind="table", upload=table["id"], settings={"k": 2, "columns": columns})
    work()
    benchmark = paid.benchmarks.get().id
    api.post(f"releases/{answers['id']}/bundle/", benchmark=benchmark)
    about = {"title": text("Pets"), "authors": text("The lab"), "description": text("About")}
    assert api.request("patch", f"benchmarks/{benchmark}/publication/", **about).status_code == 200
    api.post(f"benchmarks/{benchmark}/publish/")
    failed = project.jobs.filter(state="failed")
    assert not failed, failed.values_list("error")

    invited = open_campaign(
        project, pairs, name=text("Open"), simulated=True, recruiter="invitations"
    )
    api.post(f"campaigns/{invited.id}/invite/", names=[text("first"), text("second")])
    return Campaign.objects.get(pk=invited.pk)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.elements = []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    @property
    def links(self):
        names = ("href", "src", "srcset", "hx-get")
        return [found[name] for _, found in self.elements for name in names if found.get(name)]


def crawl(client, *start, skip=r"\.(png|pdf)$", each=3):
    """Follow links, to `each` addresses of a kind. Yield every address with its response."""
    waiting, seen, kinds = list(start), set(start), {}
    while waiting:
        address = waiting.pop(0)
        response = client.get(address)
        yield address, response
        if "text/html" not in response.get("Content-Type", "") or response.streaming:
            continue
        for link in [*Page(response.text).links, response.get("Location", "")]:
            link = urldefrag(urljoin(address, link)).url.removeprefix("http://testserver")
            kind = kinds.setdefault(re.sub(r"\b[a-z0-9]{12}\b|=[^&]*", "", link), [])
            is_ours = re.match("/(?!static/|admin/|api/v1/schema/)", link)
            if is_ours and link not in seen and len(kind) < each and not re.search(skip, link):
                seen.add(link)
                kind.append(link)
                waiting.append(link)
