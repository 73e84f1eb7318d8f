"""Some synthetic diners from abroad, who write in German, Spanish and French."""

from random import Random

import pandas as pd

from workflows.demo.sample import Sample

DINERS_A_LANGUAGE, VISITS = 6, 6
_STARS = {1: (4, 5), -1: (2, 3)}
# For each feature, a sentence of praise and one of criticism.
_SAID = {
    "de": {
        "shrimp": ("Die Garnelen waren sehr frisch.", "Die Garnelen waren leider zäh."),
        "oysters": ("Die Austern waren wirklich köstlich.", "Die Austern waren nicht frisch."),
        "waiter": ("Der Kellner war sehr freundlich.", "Der Kellner war unfreundlich."),
        "patio": ("Die Terrasse ist wunderschön.", "Die Terrasse war zu laut."),
        "wine": ("Der Wein war ausgezeichnet.", "Der Wein war überteuert."),
    },
    "es": {
        "shrimp": ("Las gambas estaban muy frescas.", "Las gambas estaban secas."),
        "oysters": ("Las ostras estaban deliciosas.", "Las ostras no estaban frescas."),
        "waiter": ("El camarero fue muy amable.", "El camarero fue muy lento."),
        "patio": ("La terraza es preciosa.", "La terraza estaba sucia."),
        "wine": ("El vino era excelente.", "El vino era carísimo."),
    },
    "fr": {
        "shrimp": ("Les crevettes étaient très fraîches.", "Les crevettes étaient trop cuites."),
        "oysters": ("Les huîtres étaient délicieuses.", "Les huîtres n'étaient pas fraîches."),
        "waiter": ("Le serveur était très aimable.", "Le serveur était désagréable."),
        "patio": ("La terrasse est magnifique.", "La terrasse était bruyante."),
        "wine": ("Le vin était excellent.", "Le vin était trop cher."),
    },
}


def visitors_reviews(sample: Sample, seed: int = 0) -> pd.DataFrame:
    """Each says of a restaurant what one of its other diners has said."""
    random, rows = Random(seed), []
    said = sample.mentions[sample.mentions["term"].isin(_SAID["de"]) & (sample.mentions["polarity"] != 0)]
    others = sorted(set(said["item"]) - {sample.restaurant})
    for language, sentences in _SAID.items():
        for number in range(1, DINERS_A_LANGUAGE + 1):
            for item in (sample.restaurant, *random.sample(others, VISITS - 1)):
                own = said[said["item"] == item].sample(frac=1, random_state=random.randrange(2**32))
                own = own.drop_duplicates("term").head(2)
                text = " ".join(
                    sentences[term][side < 0] for term, side in own[["term", "polarity"]].to_numpy()
                )
                stars = random.choice(_STARS[1 if own["polarity"].sum() >= 0 else -1])
                rows.append(
                    (f"{language}-diner-{number}", item, stars, random.choice(sample.reviews["time"]), text)
                )
    return pd.DataFrame(rows, columns=sample.reviews.columns)
