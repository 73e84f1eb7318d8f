"""Whether a noun names a feature, as far as that can be told without a corpus."""

from functools import lru_cache

from concepts.mining.dictionary import Field, entry
from concepts.mining.function_words import FUNCTION_WORDS, GENERIC_NOUNS
from concepts.mining.words import chance, describe

# How often a noun of each field is something that an item has, in reviews of any kind.
_FIELD_PRIORS = {
    Field.FOOD: 0.95,
    Field.ARTIFACT: 0.7,
    Field.ATTRIBUTE: 0.6,
    Field.SUBSTANCE: 0.65,
    Field.PLANT: 0.7,
    Field.ANIMAL: 0.55,
    Field.POSSESSION: 0.55,
    Field.PHENOMENON: 0.45,
    Field.COMMUNICATION: 0.4,
    Field.BODY: 0.35,
    Field.SHAPE: 0.4,
    Field.PERSON: 0.25,
    Field.LOCATION: 0.15,
    Field.QUANTITY: 0.1,
    Field.TIME: 0.05,
    Field.FEELING: 0.05,
}
_OTHER_FIELD_PRIOR = 0.3
_UNLISTED_PRIOR = 0.55
_OPINION = 1.1
# "Reliable" is an opinion, but "reliability" is what the opinion is about.
_QUALITIES = ("ity", "liness", "ency", "racy", "comfort", "ease", "strength", "safety", "freshness", "warmth")


def is_feature_word(noun: str) -> bool:
    """False for numbers, pronouns, opinion words and generic nouns. The noun is canonical."""
    if len(noun) < 2 or not noun[0].isalpha() or noun in FUNCTION_WORDS or noun in GENERIC_NOUNS:
        return False
    word = describe(noun)
    is_opinion = abs(word.valence) > _OPINION and not word.desirability and not noun.endswith(_QUALITIES)
    return not is_opinion or (chance(word, "A") < 0.2 and prior(noun) > 0.65 and abs(word.valence) < 2.5)


@lru_cache(maxsize=2**16)
def prior(noun: str) -> float:
    """The chance that a mention of the noun is of a feature, from what its senses denote."""
    fields = entry(noun).fields
    if not fields:
        return _UNLISTED_PRIOR
    priors = [_FIELD_PRIORS.get(field, _OTHER_FIELD_PRIOR) for field in fields]
    usual = sum(p * uses**0.5 for p, uses in zip(priors, fields.values(), strict=True))
    usual /= sum(uses**0.5 for uses in fields.values())
    # In a review, the sense that an item can have is likelier than elsewhere.
    return (2 * usual + max(priors)) / 3
