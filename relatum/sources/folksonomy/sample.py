"""A small synthetic folksonomy: invented users bookmark invented pages on everyday topics."""

from functools import cache

import numpy as np

from relatum.files.write import write_table

# Words joined by a slash mean the same, and each user keeps to one of them.
# Topics next to each other in the list overlap.
_TOPICS = (
    "cooking recipe kitchen dinner/supper soup pasta oven spice vegetable",
    "baking bread cake cookie/biscuit flour sugar dessert chocolate butter",
    "coffee tea drink/beverage wine beer cafe juice breakfast",
    "travel holiday/vacation hotel airport journey/trip map passport island",
    "transport car/automobile train bicycle/bike road engine bus traffic",
    "city architecture house/home bridge tower street apartment museum",
    "art painting drawing/sketch photo/photograph camera sculpture colour portrait",
    "music song guitar piano jazz concert orchestra violin/fiddle",
    "film/movie theatre actor comedy drama television director",
    "book novel poem/verse author/writer library story/tale language",
    "school teacher student/pupil university lesson exam history",
    "science physics chemistry mathematics experiment planet star telescope",
    "computer software internet keyboard database robot network",
    "money bank tax job/occupation market salary/wage business",
    "health doctor/physician hospital medicine/drug sleep diet illness/disease",
    "sport football tennis running swimming stadium exercise",
    "nature forest/woods mountain river ocean/sea weather beach rain",
    "animal dog cat bird horse fish pet",
    "garden flower/blossom tree seed soil tomato herb",
)
_PERSONAL = ("toread", "my stuff", "favourites", "cool", "2019", "***")
_USERS, _PAGES_PER_TOPIC, _POSTS_PER_USER = 240, 40, 30
BOT = "import-bot"


def sample_folksonomy(*, seed: int = 0) -> bytes:
    """TSV with the faults of real data: personal tags, plurals, mixed case and a bot."""
    rng = np.random.default_rng(seed)
    topics = [[concept.split("/") for concept in topic.split()] for topic in _TOPICS]
    pages = [
        [_page_concepts(topics, topic, rng) for _ in range(_PAGES_PER_TOPIC)]
        for topic in range(len(topics))
    ]
    rows = []
    for user in range(_USERS):
        interests = (rng.integers(len(topics)) + np.array([0, 1, rng.integers(99)])) % len(topics)
        habit = _PERSONAL[rng.integers(len(_PERSONAL))]
        for _ in range(_POSTS_PER_USER):
            topic, page = int(rng.choice(interests)), int(rng.integers(_PAGES_PER_TOPIC))
            tags = [c[user % len(c)] for c in pages[topic][page] if rng.random() < 0.6]
            tags = [_misspelt(tag, rng) for tag in tags] + [habit] * (rng.random() < 0.15)
            rows += [(f"user-{user:03}", tag, f"page-{topic:02}{page:02}") for tag in tags]
    rows += [(BOT, "imported", page) for page in sorted({page for _, _, page in rows})]
    return write_table(("user", "tag", "resource"), rows, file_format="tsv")


def planted_relatedness(word1: str, word2: str) -> float:
    """From 0 to 10, how related the sample was built to make two words. No measure enters it."""
    first, second = (_planted().get(word) or _planted().get(word[:-1]) for word in (word1, word2))
    if first is None or second is None:
        return 1
    if first[0] == second[0]:
        return 9.5 if first == second else 7
    return 3.5 if (first[0] - second[0]) % len(_TOPICS) in (1, len(_TOPICS) - 1) else 1


@cache
def _planted() -> dict[str, tuple[int, int]]:
    """Each word's topic, and its concept within that."""
    return {
        word: (topic, at)
        for topic, concepts in enumerate(_TOPICS)
        for at, concept in enumerate(concepts.split())
        for word in concept.split("/")
    }


def _page_concepts(
    topics: list[list[list[str]]], topic: int, rng: np.random.Generator
) -> list[list[str]]:
    own, near = topics[topic], topics[(topic + rng.choice([-1, 1])) % len(topics)]
    weights = np.array([len(words) ** 2 for words in own]) / np.sqrt(np.arange(1, len(own) + 1))
    chosen = rng.choice(len(own), size=3, replace=False, p=weights / weights.sum())
    return [own[at] for at in chosen] + [near[rng.integers(len(near))]] * (rng.random() < 0.4)


def _misspelt(tag: str, rng: np.random.Generator) -> str:
    chance = rng.random()
    if chance < 0.05:
        return tag.title()
    return tag + "s" if chance < 0.1 and tag.endswith(("k", "r", "t", "l")) else tag
