"""What a script does to join a campaign that asks for a proof of work."""

import altcha


def solved(challenge):
    challenge = altcha.Challenge.from_dict(challenge)
    return altcha.Payload(challenge, altcha.solve_challenge(challenge)).to_base64()
