"""Aspects that another tool extracted, held to the miner's own idea of a feature."""

import pandas as pd

from concepts.hierarchy.trades import Trades, atlas
from concepts.languages.en.function_words import COMPOUND_HEADS, FUNCTION_WORDS
from concepts.languages.en.phrases import can_name_a_feature
from concepts.languages.en.spelling import canonical


def clean_aspects(aspects: pd.DataFrame, keep_all: bool = False) -> tuple[pd.DataFrame, dict[str, int]]:
    """The aspects with `term` canonical and `form` as written, and the mentions dropped by term."""
    counts = aspects["term"].value_counts()
    trades = atlas().choose(counts.to_dict())
    terms = {form: canonical(form) for form in counts.index if keep_all or _is_feature(form, trades)}
    dropped = {form: int(count) for form, count in counts.items() if form not in terms}
    kept = aspects[aspects["term"].isin(list(terms))].reset_index(drop=True)
    forms = kept["term"].astype("category").cat.remove_unused_categories()
    codes, names = pd.factorize(forms.cat.categories.map(terms))
    return kept.assign(form=forms, term=pd.Categorical.from_codes(codes[forms.cat.codes], names)), dropped


def _is_feature(form: str, trades: Trades) -> bool:
    *modifiers, head = canonical(form).split() or [""]
    if trades.entry(form) or (modifiers and head in COMPOUND_HEADS):
        return True
    is_a_word = head[:1].isalpha() and not any(map(str.isdigit, head)) and "'" not in head[-3:]
    return is_a_word and head not in FUNCTION_WORDS and not trades.is_empty(head) and can_name_a_feature(head)
