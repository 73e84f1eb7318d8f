"""Why an item suits a user: a model's choice, with the counts, quotes and words that back it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from concepts.languages.messages import code_of, messages_in
from evidence.item import ItemEvidence
from evidence.shapes import Phrase
from evidence.thresholds import CAVEATS, SPECIFICITY
from evidence.verdicts import support, verdict
from explain.choice import Choice, choose, weigh
from explain.pair_scores import Detail, PairScores
from explain.pairs import Pairs
from explain.rivalry import RivalsPraise
from explain.scorer import EncodedItems
from explain.shapes import Apart, Explanation, ExplanationDetail, Feature, Finding, Source, WeighedConcept
from explain.wording import Wording, apart_line, because_line, caveat_line, evidence_line, unmet_line
from graph.browser.links import evidence_link


@dataclass(frozen=True)
class ExplainOptions:
    top: int = 3
    quotes: int = 2
    interests: Mapping[str, float] = field(default_factory=dict)
    detail: bool = False
    links: bool = True
    save: bool = False
    wishes: str = ""  # free text that stands for interests
    specificity: float = SPECIFICITY
    caveats: int = CAVEATS
    language: str = ""  # a BCP 47 tag; without one, the shop's own


class Explainer:
    """`browser` is the address of Neo4j Browser, if answers are to link to it."""

    def __init__(self, pairs: Pairs, options: ExplainOptions, browser: str | None = None) -> None:
        self.pairs, self._options, self._browser = pairs, options, browser
        self.model, self.users, self.tree = pairs.model, pairs.users, pairs.model.tree
        self.words = messages_in(code_of(options.language) if options.language else self.model.language)
        self.names = self.model.names_in(self.words.code)
        # A shop's own sentences are in its own language.
        self._wording = pairs.wording if self.words.code == self.model.language else Wording()
        self.evidence: Sequence[ItemEvidence] = pairs.shop.evidence(range(len(pairs.shop.items)))
        self._is_paper = not self.model.scorer.config.reads_counts
        self.balances = [each.balance for each in self.evidence]
        self.raised = [self.users.raising(row, self.tree) for row in range(len(self.users.ids))]
        users = self.model.scorer.encode_users(self.users.records)
        items, self._rivals = self._encoded_items()
        self._scored = users, items, np.array(pairs.u), np.array(pairs.i)
        self.scores: PairScores
        """Of the pairs that were answered last: of all, where they are few."""

    def answers(self) -> Iterator[Explanation]:
        options, scorer = self._options, self.model.scorer

        def chosen(scores: PairScores) -> list[tuple[Choice, Detail | None]]:
            self.scores = scores
            choices = choose(
                scores, self.evidence, options.top, options.caveats, self.users.emphasis, options.specificity
            )
            return [
                (choice, scores.detail(pair, options.specificity) if options.detail else None)
                for pair, choice in enumerate(choices)
            ]

        ratings = scorer.ratings(*self._scored).tolist()
        found = [each for part in scorer.for_pairs(chosen, *self._scored) for each in part]
        return (self._answer(pair, ratings[pair], *each) for pair, each in enumerate(found))

    def finding(
        self, user: int, item: int, concept: int, polarity: int, taken: set[str], beside: Iterable[int] = ()
    ) -> dict[str, Any]:
        """The fields of a `Finding`. The texts of its quotes join `taken`."""
        tree, evidence = self.tree, self.evidence[item]
        praised, criticised = evidence.balance.of(concept)
        raised, name = self.raised[user][concept], self.names[concept]
        quotes = evidence.quotes(concept, polarity, self._options.quotes, taken, language=self.words.code)
        taken.update(quote.text for quote in quotes)
        found = verdict(*evidence.balance.weighed(concept)[::polarity])
        if polarity > 0:
            text = evidence_line(
                name, praised, criticised, found, raised, len(self.users.stored[user].reviews), self.words
            )
        else:
            text = caveat_line(name, praised, criticised, found, raised, self.words)
        return {
            "id": tree.ids[concept],
            "name": name,
            "level": int(tree.level[concept]),
            "path": tree.id_paths[concept],
            "praised": praised,
            "criticised": criticised,
            "verdict": found,
            "raised": raised,
            "text": text,
            "phrases": list(map(self._named, evidence.phrases(concept, polarity, beside, self.words.code))),
            "quotes": quotes,
        }

    def _named(self, phrase: Phrase) -> Phrase:
        if phrase.about is None or self.names is self.tree.names:
            return phrase
        return phrase.model_copy(update={"about": self.names[self.tree.names.index(phrase.about)]})

    def _encoded_items(self) -> tuple[EncodedItems, list[RivalsPraise | None]]:
        """A lone item, as on a product page, is encoded once for all its readers."""
        scorer, lone = self.model.scorer, self.evidence[0] if len(self.evidence) == 1 else None
        if lone and lone.encoded:
            return lone.encoded
        rivals = [self.model.rivals_of(item.id) for item in self.pairs.shop.items]
        items = weigh(
            scorer, self.pairs.encoded_items([each.table for each in self.evidence]), self.evidence, rivals
        )
        if lone:
            items = items._replace(lifted=scorer.topic_model.items(items.records, np.arange(1)))
            lone.encoded = items, rivals
        return items, rivals

    def _apart(self, item: int, concept: int, praised: int) -> Apart | None:
        rivals, reviews = self._rivals[item], self.balances[item].speaking
        if not rivals or not rivals.is_surely_behind(concept, praised, reviews):
            return None
        theirs = int(rivals.praised[concept])
        times = praised * rivals.reviews / (theirs * reviews) if theirs else None
        return Apart(
            text=apart_line(times, len(rivals.items), self.words),
            times=times,
            reviews=reviews,
            rivals=[self.model.items.ids[each] for each in rivals.items],
            rivals_praised=theirs,
            rivals_reviews=rivals.reviews,
        )

    def _answer(self, pair: int, rating: float, choice: Choice, detail: Detail | None) -> Explanation:
        tree, user, item = self.tree, self.pairs.u[pair], self.pairs.i[pair]
        stored, (reasons, sources, caveats) = self.pairs.shop.items[item], choice
        features, taken = [], set[str]()
        for (concept, score), shares in zip(reasons.items(), sources, strict=False):
            because = {each: share for each, share in shares.items() if self.raised[user][each] > 1}
            fields = self.finding(user, item, concept, 1, taken, reasons)
            features.append(
                Feature(
                    **fields,
                    score=score,
                    supported=fields["praised"] > fields["criticised"],
                    because=[
                        Source(id=tree.ids[each], name=self.names[each], share=because[each])
                        for each in because
                    ],
                    because_text=because_line(
                        fields["name"], [self.names[each] for each in because], self.words
                    ),
                    apart=self._apart(item, concept, fields["praised"]),
                )
            )
        impersonal = self._why_not_personal(user, item)
        named = [(each.name, each.verdict if each.supported else "none") for each in features]
        unmet = self._unmet(user, item)
        lacks = [unmet_line([self.names[concept] for concept in unmet], self.words)] if unmet else []
        return Explanation(
            user=self.pairs.asked[pair][0] or None,
            item=stored.id,
            name=stored.name,
            rating=rating if self.model.rated else None,
            scale=self.model.scale if self.model.rated else None,
            personal=not impersonal,
            sentence=self._wording.sentence(stored.name, named, not impersonal, self._is_paper, self.words),
            language=self.words.code,
            features=features,
            caveats=[Finding(**self.finding(user, item, concept, -1, taken, caveats)) for concept in caveats],
            notes=impersonal
            + ([] if features or not stored.reviews else [self._why_no_reasons(item)])
            + lacks
            + list(self.users.notes),
            unmet=[tree.ids[concept] for concept in unmet],
            user_reviews=len(self.users.stored[user].reviews),
            item_reviews=stored.reviews,
            model=self.model.name,
            browser_url=self._link(user, item, reasons, caveats),
            detail=self._detail(user, item, reasons, detail) if detail else None,
        )

    def _unmet(self, user: int, item: int) -> list[int]:
        """The interests that were turned up, and on which the item's praise does not lead."""
        number, balance = self.tree.number, self.balances[item]
        wanted = [
            number[id] for id, weight in self.users.interests[user].items() if weight > 1 and id in number
        ]
        return [concept for concept in wanted if not support(*np.array(balance.weighed(concept)))]

    def _link(self, user: int, item: int, reasons: Mapping[int, float], caveats: list[int]) -> str | None:
        if self._browser is None:
            return None
        named = ([self.tree.ids[concept] for concept in each] for each in (reasons, caveats))
        return evidence_link(self._browser, self.users.ids[user], self.pairs.shop.items[item].id, *named)

    def _why_not_personal(self, user: int, item: int) -> list[str]:
        notes = []
        if not self.users.stored[user].reviews and not self.users.interests[user]:
            if self.users.known[user]:
                notes.append("Not personal: this user has written no review.")
            else:
                why = "this user is unknown" if self.users.ids[user] else "no user was given"
                notes.append(f"Not personal: {why}.")
        if not self.pairs.shop.items[item].reviews:
            notes.append("Not personal: this item has no reviews.")
        return notes

    def _why_no_reasons(self, item: int) -> str:
        if not len(self.evidence[item].table.mentions):
            return "No reasons: its reviews have no text, or name no feature."
        if len(self.tree) == 1:
            return "No reasons: the model was trained before any feature was named. Run `whytree train`."
        return "No reasons: no feature here has praise that leads its criticism and can be shown."

    def _detail(self, user: int, item: int, reasons: dict[int, float], detail: Detail) -> ExplanationDetail:
        tree, balance, raised = self.tree, self.balances[item], self.raised[user]
        utility = (
            detail.utility if self.users.emphasis is None else detail.utility * self.users.emphasis[user]
        )
        involved = {*balance.judged, *raised}.union(*(tree.paths[n] for n in reasons))
        return ExplanationDetail(
            view_weights=None if detail.view_weights is None else detail.view_weights.tolist(),
            concepts=[
                WeighedConcept(
                    id=tree.ids[concept],
                    name=self.names[concept],
                    parent=None if tree.parent[concept] == tree.root else tree.concepts[concept].parent,
                    level=int(tree.level[concept]),
                    utility=reasons.get(concept, float(utility[concept])),
                    user_attention=float(detail.user_attention[concept]),
                    item_attention=None
                    if detail.item_attention is None
                    else float(detail.item_attention[concept]),
                    praised=balance.of(concept)[0],
                    criticised=balance.of(concept)[1],
                    raised=raised[concept],
                    chosen=concept in reasons,
                )
                for concept in sorted(involved, key=lambda each: (-utility[each], each))
            ],
        )
