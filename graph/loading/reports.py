"""What a load tells of its files, and what it would find in them."""

from collections import Counter

from pydantic import BaseModel, Field

from basics.progress import Progress, silent
from concepts.hierarchy.taxonomy import taxonomy_words
from concepts.reading.choice import MULTILINGUAL_IF, chosen_reader, the_other, unread_notes
from concepts.reading.miner import mine_corpus
from concepts.reading.reader import ReaderName
from graph.loading.inputs import Inputs, LoadRequest
from graph.queries.identity import WRITTEN, Outcome

TOP_FEATURES = 30
PREVIEWED_CHARACTERS = 1_000_000
LEFT_OUT: dict[Outcome, str] = {
    "older": "older than the stored review",
    "undated": "without a date, where the stored review has one",
    "deleted": "deleted from this workspace",
}


class FileReport(BaseModel):
    read: int = 0
    skipped: dict[str, int] = Field({}, description="Rows left out, by reason.")
    examples: list[str] = Field([], description="Of the bad rows that were left out.")
    columns: dict[str, str] = {}
    listed_items: int = 0
    purchases: int = 0
    dropped_aspects: dict[str, int] = Field({}, description="Mentions of words that are no features.")
    reader: ReaderName | None = Field(None, description="None where no text had to be read.")
    other_reader: str | None = Field(None, description="How long the other would take, in words.")
    notes: list[str] = []


class LoadReport(FileReport):
    device: str | None = Field(None, description="What read the text, in words.")
    new: int
    replaced: int
    unchanged: int
    removed: int = Field(
        0, description="Stored reviews that the file marks as unpublished, or that were pruned."
    )
    mentions: int
    remined: int = Field(description="Stored reviews whose mentions were renewed.")
    concepts: int


class Preview(FileReport):
    reviews: int = 0
    replaced: int = 0
    users: int = 0
    items: int = 0
    scale: tuple[float, float] | None = None
    mean_rating: float | None = None
    first_time: int | None = None
    last_time: int | None = None
    features: dict[str, int] = Field({}, description="The most mentioned, with their counts.")
    features_from_one_in: int = Field(1, description="Of a large file, only one review in so many is read.")


def preview_of(request: LoadRequest, inputs: Inputs, progress: Progress = silent) -> Preview:
    """What a load into an empty workspace would find. It needs no database."""
    found, mentions = summary_of(inputs), inputs.aspects
    if file := inputs.reviews:
        reviews = file.reviews
        if mentions is None and (reviews["text"] != "").any():
            reader, problem = chosen_reader(request.reader)
            known_terms = taxonomy_words(inputs.taxonomy.parents) if inputs.taxonomy else ()
            ratings, features = reviews["rating"].to_numpy(), request.features or "default"
            found.notes += [problem] if problem else []
            characters = inputs.shelf.size + int(reviews["text"].str.len().sum())
            found.reader, found.other_reader = reader, the_other(reader, characters)
            # A look at a file should not take as long as its load.
            step = found.features_from_one_in = characters // PREVIEWED_CHARACTERS + 1
            texts = inputs.shelf.restored(reviews["text"][::step].tolist())
            mined = mine_corpus(
                reader,
                texts,
                ratings[::step],
                features,
                known_terms,
                progress,
                None,
                MULTILINGUAL_IF[request.languages],
            )
            mentions = mined.mentions
            found.notes += unread_notes(
                Counter(mined.reading.languages[mined.reading.unread].repeat(step)), mined.reading.problem
            )
    if mentions is not None:
        counts = mentions["term"].value_counts().sort_index().sort_values(ascending=False, kind="stable")
        found.features = counts.head(TOP_FEATURES).to_dict()
    return found


def summary_of(inputs: Inputs) -> Preview:
    """All of a preview that takes no mining."""
    found = Preview(**dict(file_report(inputs)))
    if file := inputs.reviews:
        reviews, times = file.reviews, file.reviews["time"][file.reviews["time"] != 0]
        found.reviews, found.replaced, found.scale = len(reviews), file.superseded, file.scale
        found.users, found.items = reviews["user"].nunique(), reviews["item"].nunique()
        found.mean_rating = round(float(reviews["rating"].mean()), 4) if file.scale else None
        if len(times):
            found.first_time, found.last_time = int(times.min()), int(times.max())
    return found


def file_report(inputs: Inputs) -> FileReport:
    report = FileReport(
        listed_items=0 if inputs.items is None else len(inputs.items),
        purchases=0 if inputs.events is None else len(inputs.events),
        dropped_aspects=inputs.dropped_aspects,
        notes=inputs.notes,
    )
    if file := inputs.reviews:
        report.read, report.skipped = file.read, dict(file.skipped)
        report.examples, report.columns = file.examples, file.columns
    return report


def load_report(inputs: Inputs, outcomes: Counter[Outcome], **written: int) -> LoadReport:
    report = file_report(inputs)
    report.skipped |= {why: outcomes[outcome] for outcome, why in LEFT_OUT.items() if outcomes[outcome]}
    counts = {str(outcome): outcomes[outcome] for outcome in (*WRITTEN, "unchanged")}
    # A row that gave way to a later one in its own file is no news when the file is loaded again.
    superseded = inputs.reviews.superseded if inputs.reviews else 0
    counts["replaced" if counts["new"] or counts["replaced"] else "unchanged"] += superseded
    return LoadReport.model_validate(dict(report) | counts | written)
