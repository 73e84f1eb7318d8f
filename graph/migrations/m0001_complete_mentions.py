"""Mentions from before the readers, and supplied ones, said neither `itself` nor an implied `opinion`."""

from graph.migrations import Stored


def apply(stored: Stored) -> None:
    stored.database.write_in_steps(
        r"""MATCH (review:Review)-[said:MENTIONS]->() WHERE said.confidence IS NULL AND said.start IS NOT NULL
              AND right(left(review.text, said.start + 1), 8) =~ '(?is).*\\b(this|these) .'
            CALL (said) { SET said.itself = true } IN TRANSACTIONS OF 20000 ROWS"""
    )
    stored.database.write_in_steps(
        """MATCH (review:Review)-[said:MENTIONS {implied: true}]->()
           WHERE said.opinion IS NULL AND said.end > said.start
           CALL (review, said) {
             SET said.opinion = substring(review.text, said.start, said.end - said.start)
           } IN TRANSACTIONS OF 20000 ROWS"""
    )
    stored.database.write_in_steps(
        """MATCH (item:Item) CALL (item) { SET item.revision = randomUUID() REMOVE item.changes }
           IN TRANSACTIONS OF 20000 ROWS"""
    )
