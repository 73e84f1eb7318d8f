"""`GET /v1/similar`."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import StringConstraints

from api.dependencies import CurrentWorkspace, OptionalQueryId
from basics import limits
from ranking.ensemble import Normalisation
from ranking.shapes import RankingChoices, parse_weights
from workflows.pages.ranking import PageOptions, SimilarPages
from workflows.pages.similar import page_choices, similar_pages

router = APIRouter()

# A pasted address is longer than the title in it.
Title = Annotated[str, StringConstraints(min_length=1, max_length=4 * limits.ID_LENGTH)]


@router.get("/v1/similar")
def similar(
    workspace: CurrentWorkspace,
    page: Annotated[
        list[Title], Query(max_length=limits.CORPUS_PAGES, description="The corpus: titles or addresses")
    ],
    top: Annotated[int, Query(ge=1, le=limits.LIST_LENGTH)] = 10,
    bottom: Annotated[bool, Query(description="List the lowest scores, the very lowest first")] = False,
    preset: str | None = None,
    weight: Annotated[list[str] | None, Query(description="Changes to the preset, as name=value")] = None,
    normalisation: Annotated[Normalisation | None, Query(description="In place of the preset's")] = None,
    diversity: Annotated[
        float | None, Query(ge=0, le=1, description="How much to avoid alike entries")
    ] = None,
    candidate: Annotated[
        list[Title] | None, Query(max_length=limits.LIST_LENGTH, description="Rank only these pages")
    ] = None,
    candidates_from: Annotated[Title | None, Query(description="Rank only this page's links")] = None,
    compare: Annotated[
        list[Title] | None, Query(max_length=limits.LIST_LENGTH, description="Also place these candidates")
    ] = None,
    sample: Annotated[
        int, Query(ge=0, le=limits.LIST_LENGTH, description="How many candidates `distribution` holds")
    ] = 0,
    user: OptionalQueryId = None,
) -> SimilarPages:
    """Pages like the corpus, each with the parts of its score and their evidence."""
    options = PageOptions(
        top=top,
        bottom=bottom,
        weights=parse_weights(weight or []),
        normalisation=normalisation,
        candidates=candidate,
        candidates_from=candidates_from,
        compare=compare or [],
        sample=sample,
        user=user,
    )
    # What is left out may come from the user's kept settings.
    given = {"preset": preset, "diversity": diversity}
    options = options.model_copy(update={name: value for name, value in given.items() if value is not None})
    return next(similar_pages(workspace, [page], options))


@router.get("/v1/similar/choices")
def choices() -> RankingChoices:
    """The metrics, presets and normalisations for ranking pages."""
    return page_choices()
