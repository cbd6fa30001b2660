"""What raters are told, as plain text for a language model."""

from annotate.models import Campaign


def judge_instructions(campaign: Campaign | None) -> tuple[str, tuple[int, int]]:
    """The question, instructions, labels and examples of `campaign`, and the ends of its scale.

    With no campaign, or one without a scale, they are those that a new rating campaign would have.
    """
    campaign = campaign or Campaign()
    if not campaign.judgment.has_scale:
        kept = ("question", "items", "language")
        campaign = Campaign(**{name: getattr(campaign, name) for name in kept})
    wording, low, high = campaign.wording, campaign.scale[0], campaign.scale[-1]
    labels = {low: wording["label_low"], high: wording["label_high"]}
    labels |= {int(point): label for point, label in campaign.labels.items()}
    points = [f"{point}: {label}" for point, label in sorted(labels.items()) if label]
    examples = [
        f'"{entry["word1"]}" and "{entry["word2"]}": {entry["rating"]}'
        for entry in campaign.shown_examples
    ]
    parts = [wording["title"], wording["instructions"], "\n".join(points)]
    parts += ["\n".join([wording["examples"], *examples])] if examples else []
    return "\n\n".join(filter(None, parts)), (low, high)
