"""A column is read when the words of its name and its values agree on a field.

Values alone are enough for dates, and for the only column of prose if that differs within an item. Anything
else is at most proposed.
"""

from loaders.shops.judging import words
from loaders.shops.judging.assignment import Assignment
from loaders.shops.judging.kinds import Column
from loaders.tables.bad_rows import shown
from loaders.tables.cells import text_array
from loaders.tables.columns import ColumnFinder, Judgement, Sample
from loaders.tables.fields import are_guests

_UNREAD_NAMED = 10


def judged_columns(finder: ColumnFinder, sample: Sample, one_item: bool = False) -> Judgement:
    found, is_export = Assignment(finder, sample, one_item), bool(finder.export(sample).maker)
    _find_item(found, known_only=is_export)
    if not is_export:
        for rule in (_part_item_from_review, _find_user, _find_rating, _find_time, _find_texts):
            rule(found)
    if read := [f"{field} from {shown(name)}" for field, name in found.changed.items() if name]:
        found.notes.append(f"Going by names and values, read: {', '.join(read)}. --columns overrules that.")
    spare = [each for each in found.spare("prose", "dates") if each not in found.usual.get("time", ())]
    unread = [f"{shown(each.name)} ({each.kind})" for each in spare]
    proposed = _proposals(found)
    if unread and "text" in finder.layout.names and not is_export:
        remedy = f"text={proposed['text']}" if "text" in proposed else "FIELD=COLUMN"
        found.notes.append(f"Not read: {', '.join(unread[:_UNREAD_NAMED])}. To read one: --columns {remedy}")
    return Judgement(found.changed, proposed, found.notes)


def _thing(column: Column) -> frozenset[str]:
    """What is left of "Hotel ID" or "hotel_name": what it names."""
    named = column.words - words.ID - words.NAME - {"url", "link"}
    return frozenset(named or column.words & {"asin", "isbn", "outer"})


def _find_item(found: Assignment, known_only: bool) -> None:
    if not found.lacks("item") or "parent" in found.held:
        return
    others = words.ATTRIBUTE | words.PERSON | words.TEXT | words.NOT_THE_REVIEWERS
    spare = found.spare("labels", "prose", "numbers", "flags", "links", without=others)
    spare = [each for each in spare if each.words & words.ID or each.kind not in ("numbers", "flags")]
    things = {thing for thing in map(_thing, spare) if thing and thing <= words.THING}
    if name := found.held.get("item_name"):
        things = {_thing(name)} - {frozenset()}
    elif not things and not known_only:
        # The id of anything else will do, or else its name, if that repeats and has no rival.
        repeated = [each for each in spare if len(_thing(each)) == 1 and each.variety < 1]
        things = {_thing(each) for each in repeated if "id" in each.words}
        things = things or {_thing(each) for each in repeated if each.words & {"name", "title"}}
        things = things if len(things) == 1 else set()
    narrowest = min(things, key=lambda thing: sorted(words.RANKS.get(w, 0) for w in thing), default=None)
    columns = [each for each in spare if _thing(each) == narrowest]
    columns.sort(key=lambda each: each.kind == "links")
    ids = [each for each in columns if each.words & words.ID]
    if not name:
        names = [each for each in columns if each not in ids]
        found.take("item_name" if found.is_open("item_name") else "item", names)
    found.take("item", ids or (each for each in found.called("id") if _is_shared(each, found)))
    if name and "item" in found.held and found.lacks("handle"):
        found.changed |= {"item_name": name.name, "handle": name.name}  # it may be stored under its name


def _is_shared(ids: Column, found: Assignment) -> bool:
    """By several people's reviews, as a product's id is and an edited review's is not."""
    reviews = min((ids.pairs_with(found.held[f]) for f in ("user", "text") if f in found.held), default=0)
    name = found.held.get("item_name")
    return reviews >= max(3, 1.25 * len(set(ids.values))) and not (name and name.follows(ids) is False)


def _part_item_from_review(found: Assignment) -> None:
    """A bare title, name, author or id may be either's."""
    is_of_works, is_of_books = found.says(words.WORK), found.says(words.BOOK)
    for column in found.called("title", "name"):
        is_title, user = "title" in column.words, found.held.get("user", column)
        if not found.item:
            is_spare = column not in found.held.values() and column.variety < 1
            is_items = is_of_works or is_spare or column.comes_in_runs
            is_items &= is_title or user is column or not user.follows(column)
        elif (follows := found.is_the_items(column, repeats=1 + is_title)) is None:
            is_no_author = is_title or user is not column or found.says({"my"})
            is_items = is_no_author and is_of_works and "item_name" not in found.held
        else:
            is_items = follows
        if is_items and not are_guests(text_array(column.values)).all():
            found.disown(column)
            found.take("item_name", [column] if found.lacks("item_name") else [])
    for column in found.called("author", "authors", "authorname", "authorid"):
        follows = found.is_the_items(column)
        has_works = follows and len(set(column.values)) > 1 and column.variety < 0.5
        if has_works or (is_of_books and follows is not False):
            found.disown(column)
    for column in found.called("id") if "user" in found.held else ():
        if found.held.get("id") is column and _is_shared(column, found) and found.is_the_items(column):
            found.disown(column)
    if (summary := found.held.get("headline")) and summary.kind == "prose" and found.is_the_items(summary):
        found.disown(summary)


def _find_user(found: Assignment) -> None:
    rest = words.PERSON | words.OWN | words.NAME - {"title"} | {"id", "email"}
    named = [each for each in found.spare("labels", "numbers") if each.says(words.PERSON, besides=rest)]
    ids = [each for each in named if "id" in each.words]
    # "Guest review" is no name, and the kinds of guest do not tell an item's reviewers apart.
    names = [
        each
        for each in sorted(named, key=lambda each: "email" not in each.words)
        if each.kind == "labels"
        and (each.words & {"name", "email", "by"} or not each.words & words.OPINION)
        and each.pairs_with(found.item or each) >= 0.8 * len(each.values)
    ]
    found.take("user", ids + names if found.lacks("user") else [])


def _find_rating(found: Assignment) -> None:
    rest = words.OWN | words.THING | {"value", "given", "out", "of"}
    named = [each for each in found.spare("numbers", "labels", "prose") if each.says(words.RATING, rest)]
    named = [each for each in named if each.holds_ratings]
    own, held = [each for each in named if each.words & words.OWN], found.held.get("rating")
    # A rating that is the same in all the rows of an item may be its average.
    if not held:
        found.take("rating", own or (each for each in named if not found.is_the_items(each, repeats=5)))
    elif not held.words & words.OWN and found.is_the_items(held) is not False:
        found.take("rating", own)
    if found.lacks("rating") and ("thumb" not in found.held or found.held["thumb"].kind != "flags"):
        flags = (each for each in found.columns if each.kind == "flags")
        found.take("thumb", (each for each in flags if each.holds_thumbs))


def _find_time(found: Assignment) -> None:
    held = found.held.get("time")
    if not held or held.kind in ("labels", "prose") or held.length < 5:  # such as a clock, or minutes played
        dated = found.spare("dates", "numbers", without=words.NOT_THE_REVIEWERS)
        dated = [each for each in dated if each.kind == "dates" or each.holds_moments]
        # When it was written counts before when the stay was.
        found.take("time", sorted(dated, key=lambda each: not each.says(words.TIME, besides=words.OWN)))


def _reviewers_words(found: Assignment) -> list[Column]:
    """The spare columns that a reviewer may have written, the longest first."""
    spare = found.spare("prose", "labels", without=words.NOT_THE_REVIEWERS)
    return [
        each
        for each in sorted(spare, key=lambda each: -each.length)
        if (each.words & {"review", "reviews", "feedback"} or not each.words & {*words.THING, "name"})
        and not found.is_the_items(each, repeats=1)
    ]


def _find_texts(found: Assignment) -> None:
    cons = [each for each in _reviewers_words(found) if each.words & words.CONS]
    pros = [each for each in _reviewers_words(found) if each.words & words.PROS and each not in cons]
    are_sides = pros and cons and "prose" in (pros[0].kind, cons[0].kind)
    if are_sides and found.lacks("pros") and found.lacks("cons"):
        found.take("pros", pros)
        found.take("cons", cons)
    spare = [each for each in _reviewers_words(found) if not each.words & words.HEADLINE]
    prose = [each for each in spare if each.kind == "prose"]
    # A bare description is as often the item's.
    named = [each for each in spare if each.words & words.TEXT and each.words != {"description"}]
    named = [each for each in named if each in prose or each.says(words.TEXT, besides=words.OWN)]
    held = found.held.get("text")
    if not held or held.kind in ("flags", "numbers", "dates"):
        is_sole = len(prose) == 1 < len(found.columns) and "pros" not in found.held
        found.take("text", named or (prose if is_sole and found.is_the_items(prose[0]) is False else []))
    elif longer := [each for each in named if "review" in each.words and each.length > 2.5 * held.length]:
        found.take("text", longer)
        found.take("headline", [held] if found.lacks("headline") and found.is_open("text") else [])
    if found.lacks("headline") and "text" in found.held:
        rest = words.OWN | words.TEXT
        found.take("headline", (each for each in _reviewers_words(found) if each.says(words.HEADLINE, rest)))


def _proposals(found: Assignment) -> dict[str, str]:
    """A field's column if no other fits it as well, and it would make no two reviews one."""
    proposed, others = {}, words.ATTRIBUTE | words.NOT_THE_REVIEWERS | words.TEXT

    def propose(field: str, fitting: list[Column]) -> None:
        if found.lacks(field) and len(fitting) == 1 and "," not in fitting[0].name:
            found.held[field], proposed[field] = fitting[0], fitting[0].name

    def keeps_all(user: Column | None, item: Column | None) -> bool:
        return not user or user.pairs_with(item or user) == len(user.values)

    if not found.item:
        labels = found.spare("labels", "numbers", without=others | words.PERSON)
        labels = [c for c in labels if c.words & words.ID or (c.kind == "labels" and c.variety < 1)]
        user = found.held.get("user")
        propose("item", [each for each in labels if keeps_all(user, each)])
    # Beside a book, an unexplained name is sooner its writer's or its publisher's.
    if not found.says(words.BOOK):
        labels = found.spare("labels", without=others | words.THING | words.HEADLINE)
        propose("user", [each for each in labels if each.variety > 0.5 and keeps_all(each, found.item)])
    numbers = found.spare("numbers", without=others | words.ID)
    propose("rating", [each for each in numbers if each.holds_ratings and "0" not in each.values])
    propose("text", [each for each in _reviewers_words(found) if each.kind == "prose"])
    return proposed
