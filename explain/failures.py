"""Where an item fails a user."""

from evidence.empty_terms import is_empty_word
from explain.explainer import Explainer
from explain.shapes import Finding

MOST_FAILURES = 5


def failures(explainer: Explainer) -> list[Finding]:
    """What the one user raises and the one item lacks. Criticism comes before silence; none holds another."""
    tree, users, balance = explainer.tree, explainer.users, explainer.balances[0]
    terms = {term for review in users.stored[0].reviews for term, _ in review[3]}
    raised = users.raising(0, tree, but=balance.empty_terms | set(filter(is_empty_word, terms)))
    care = {concept: float(count) for concept, count in raised.items() if not balance.is_empty(concept)}
    if users.emphasis is not None:
        stated = (tree.number.get(id, tree.root) for id in users.interests[0])
        care = {concept: 1.0 for concept in stated if concept != tree.root} | care
        care = {concept: weight * float(users.emphasis[0, concept]) for concept, weight in care.items()}
    lacking = [each for each, weight in care.items() if weight and balance.of(each)[0] <= balance.of(each)[1]]
    # A complaint that was read too doubtfully to be quoted is no failure.
    lacking = [each for each in lacking if not balance.of(each)[1] or balance.can_show(each, -1)]
    # A criticised part says more than its whole: "patio" more than "ambience".
    vague = {above for each in lacking if balance.of(each)[1] for above in tree.paths[each][:-1]}
    order = sorted(set(lacking) - vague, key=lambda each: (not balance.of(each)[1], -care[each], each))
    taken: set[str] = set()
    return [Finding(**explainer.finding(0, 0, each, -1, taken)) for each in tree.apart(order, MOST_FAILURES)]
