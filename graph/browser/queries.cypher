// The concept tree
// Its top two levels. Double-click a concept to open it.
MATCH branch = (:Concept)-[:IS_A*1..2]->(root:Concept)
WHERE NOT (root)-[:IS_A]->()
RETURN branch LIMIT 150;

// A subtree
// All beneath one concept, with the words that count as each. To choose it, start with MATCH (top:Concept {id: 'seafood'}).
MATCH (top:Concept {level: 2})
WITH top ORDER BY COUNT { (top)<-[:CARES_ABOUT]-() } DESC, top.id LIMIT 1
MATCH branch = (:Term)-[:NAMES]->(:Concept)-[:IS_A*0..]->(top)
RETURN branch;

// Praise and criticism, rolled up
// Reviews as they stand now, counted as answers count them. The later queries only add up each review's mentions.
MATCH (item:Item)<-[:ABOUT]-(review:Review)
WITH item, review, toLower(trim(review.text)) AS text ORDER BY review.time, review.key
WITH item, CASE WHEN text =~ '(?s)(\\S+\\s+){11}\\S.*' THEN text ELSE review.key END AS original,
     head(collect(review)) AS review
CALL (review) {
  MATCH (review)-[stated:MENTIONS]->()-[:NAMES]->(whole) WHERE stated.implied IS NULL
  WITH whole, sum(stated.polarity) AS verdict WHERE verdict <> 0
  WITH collect([whole, sign(verdict)]) AS verdicts
  MATCH (review)-[mention:MENTIONS]->()-[:NAMES]->(own)
  MATCH line = (own)-[:IS_A*0..]->(concept)
  WHERE none(whole IN nodes(line) WHERE (whole <> own OR mention.implied IS NOT NULL)
                                        AND [whole, -sign(mention.polarity)] IN verdicts)
  RETURN concept, sum(mention.polarity) AS side
}
MATCH (user)-[:WROTE]->(review)
WITH concept, item, user, review, side ORDER BY review.time, review.key
WITH concept, item, user, last(collect(nullIf(side, 0))) AS side
RETURN concept.name AS concept, count(CASE WHEN side > 0 THEN 1 END) AS praised,
       count(CASE WHEN side < 0 THEN 1 END) AS criticised
ORDER BY praised DESC LIMIT 50;

// A user's interests
// To choose the user, start with MATCH (user:User {id: 'diner-001'}).
MATCH (user:User)
WITH user ORDER BY COUNT { (user)-[:WROTE]->() } DESC, user.id LIMIT 1
MATCH (user)-[cares:CARES_ABOUT]->(concept:Concept)
RETURN user.id AS user, concept.name AS concept, cares.interest AS interest, cares.mentions AS mentions,
       cares.attention AS attention, datetime({epochSeconds: cares.as_of}) AS asOf
ORDER BY mentions DESC LIMIT 25;

// A parent, or one child?
// The users with a taste for all of a concept. For those who want one thing beneath it, change 'broad' to 'narrow'. To choose it, start with MATCH (parent:Concept {id: 'seafood'}).
MATCH (parent:Concept) WHERE parent.level > 1
WITH parent ORDER BY COUNT { (parent)<-[:CARES_ABOUT {taste: 'broad'}]-() } DESC, parent.id LIMIT 1
MATCH (user:User)-[cares:CARES_ABOUT {taste: 'broad'}]->(parent)
RETURN parent.name AS concept, user.id AS user, cares.own_attention AS kept, COLLECT {
  MATCH (user)-[part:CARES_ABOUT]->(child)-[:IS_A]->(parent)
  RETURN child.name + ' ' + part.attention ORDER BY part.attention DESC
} AS children
ORDER BY kept DESC, user LIMIT 100;

// Why this reason?
// The latest answer that `whytree explain --save` wrote: what the item's reviews, the user's attention and their other concepts gave each reason.
MATCH (user:User)-[:WAS_GIVEN]->(given:Explanation)-[:OF]->(item:Item) WHERE (given)-[:REASON]->()
WITH user, given, item ORDER BY given.time DESC, user.id, item.id LIMIT 1
MATCH (given)-[why:REASON]->(concept:Concept)
OPTIONAL MATCH (user)-[cares:CARES_ABOUT]->(concept)
RETURN user.id AS user, item.name AS item, concept.name AS reason, why.score AS score, why.praised AS praised,
       why.criticised AS criticised, cares.interest AS interest, cares.own_attention AS kept,
       [(given)-[because:BECAUSE {reason: concept.id}]->(source) | source.name] AS because
ORDER BY why.rank;

// Which explanations quoted this review?
// Of those that were saved. To choose it, start with MATCH (review:Review {id: 'ID'}).
MATCH (:Explanation)-[:QUOTES]->(review:Review)
WITH review, count(*) AS times ORDER BY times DESC, review.key LIMIT 1
MATCH (user:User)-[:WAS_GIVEN]->(given)-[quote:QUOTES]->(review)
RETURN review.id AS review, user.id AS user, given.sentence AS sentence,
       substring(review.text, quote.start, quote.end - quote.start) AS quote
ORDER BY given.time DESC LIMIT 25;

// Concepts that are alike
// By meaning, wherever they hang in the tree. To choose one, start with MATCH (concept:Concept {id: 'shrimp'}).
MATCH (concept:Concept {level: 1}) WHERE concept.vector IS NOT NULL
WITH concept ORDER BY COUNT { (concept)<-[:CARES_ABOUT]-() } DESC, concept.id LIMIT 1
CALL db.index.vector.queryNodes('concept_vectors', 11, concept.vector) YIELD node, score WHERE node <> concept
RETURN concept.name AS concept, node.name AS alike, round(score, 3) AS score,
       head([(node)-[:IS_A]->(parent) | parent.name]) AS under;

// Communities of taste
// Each user goes with the taste that they raise most. The docs show how to find communities with graph algorithms.
MATCH (user:User)-[cares:CARES_ABOUT]->(concept:Concept) WHERE cares.taste IS NOT NULL AND cares.mentions > 2
WITH user, concept ORDER BY cares.mentions DESC, concept.id
WITH user, collect(concept.name) AS tastes
WITH tastes[0] AS community, count(*) AS users, collect(tastes[1]) AS seconds
RETURN community, users, COLLECT {
  UNWIND seconds AS second WITH second, count(*) AS times RETURN second ORDER BY times DESC, second LIMIT 3
} AS alsoCareAbout
ORDER BY users DESC, community LIMIT 25;

// An item's key points
// What its reviews say, with the number that say it. To choose the item, start with MATCH (item:Item {id: 'imaginary-harbour'}).
MATCH (item:Item)
WITH item ORDER BY COUNT { (item)-[:HAS_POINT]->() } DESC, item.id LIMIT 1
MATCH (item)-[:HAS_POINT]->(point:KeyPoint)-[:ON]->(concept:Concept)
RETURN item.name AS item, concept.name AS concept, point.text AS point, point.polarity AS side, point.reviews AS reviews
ORDER BY reviews DESC, point LIMIT 25;

// What an item is known for
// To choose the item, start with MATCH (item:Item {id: 'imaginary-harbour'}).
MATCH (item:Item)
WITH item ORDER BY COUNT { (item)<-[:ABOUT]-() } DESC, item.id LIMIT 1
MATCH (item)-[performs:PERFORMS_ON]->(concept:Concept)
RETURN item.name AS item, concept.name AS concept, performs.praised AS praised, performs.criticised AS criticised
ORDER BY praised - criticised DESC LIMIT 25;

// The evidence for a reason
// The clauses that praise an item's best concept, or anything beneath it.
MATCH (item:Item)
WITH item ORDER BY COUNT { (item)<-[:ABOUT]-() } DESC, item.id LIMIT 1
MATCH (item)-[performs:PERFORMS_ON]->(concept:Concept)
WITH item, concept ORDER BY performs.praised - performs.criticised DESC, concept.id LIMIT 1
MATCH (item)<-[:ABOUT]-(review:Review)-[mention:MENTIONS {polarity: 1}]->(term:Term)-[:NAMES]->()-[:IS_A*0..]->(concept)
RETURN item.name AS item, concept.name AS concept, term.id AS term, review.id AS review,
       substring(review.text, coalesce(mention.quote_start, 0), coalesce(mention.quote_end - mention.quote_start, 0)) AS quote
ORDER BY coalesce(mention.strength, 0) DESC LIMIT 25;

// The reviews behind a count
// An item's reviews that criticise its most criticised concept, newest first. Change < to > for praise.
MATCH (item:Item)
WITH item ORDER BY COUNT { (item)<-[:ABOUT]-() } DESC, item.id LIMIT 1
MATCH (item)<-[:ABOUT]-(review:Review)
WITH item, review, toLower(trim(review.text)) AS text ORDER BY review.time, review.key
WITH item, CASE WHEN text =~ '(?s)(\\S+\\s+){11}\\S.*' THEN text ELSE review.key END AS original,
     head(collect(review)) AS review
WITH item, review, COLLECT {
  MATCH (item)-[performs:PERFORMS_ON]->(concept) RETURN concept ORDER BY performs.criticised DESC, concept.id LIMIT 1
}[0] AS concept
MATCH (review)-[mention:MENTIONS]->(:Term)-[:NAMES]->()-[:IS_A*0..]->(concept)
WITH item, concept, review, sum(mention.polarity) AS side WHERE side < 0
RETURN item.name AS item, concept.name AS concept, review.rating AS stars, review.text AS text
ORDER BY review.time DESC;

// A trend
// The shop's reviews that praise and criticise one concept, by quarter. To choose it, start with MATCH (concept:Concept {id: 'seafood'}).
MATCH (concept:Concept {level: 2})
WITH concept ORDER BY COUNT { (concept)<-[:CARES_ABOUT]-() } DESC, concept.id LIMIT 1
MATCH (concept)<-[:IS_A*0..]-()<-[:NAMES]-()<-[mention:MENTIONS]-(review:Review)-[:ABOUT]->(item)
WHERE review.time IS NOT NULL
WITH concept, item, review, sum(mention.polarity) AS side, toLower(trim(review.text)) AS text
ORDER BY review.time, review.key
WITH concept, item, CASE WHEN text =~ '(?s)(\\S+\\s+){11}\\S.*' THEN text ELSE review.key END AS original,
     min(review.time) AS time, head(collect(side)) AS side
RETURN concept.name AS concept, toString(date.truncate('quarter', datetime({epochSeconds: time}))) AS quarter,
       count(CASE WHEN side > 0 THEN 1 END) AS praised, count(CASE WHEN side < 0 THEN 1 END) AS criticised
ORDER BY quarter;

// Rising complaints
// The largest rises in the last 92 days, among leaf concepts. Most are chance: `whytree alerts` tests them.
MATCH (review:Review) WITH max(review.time) - 92 * 86400 AS since
MATCH (item:Item)<-[:ABOUT]-(review:Review) WHERE review.time IS NOT NULL
WITH since, item, review, toLower(trim(review.text)) AS text ORDER BY review.time, review.key
WITH since, item, CASE WHEN text =~ '(?s)(\\S+\\s+){11}\\S.*' THEN text ELSE review.key END AS original,
     head(collect(review)) AS review
MATCH (review)-[mention:MENTIONS]->(:Term)-[:NAMES]->(concept:Concept {level: 1})
WITH since, item, concept, review, sum(mention.polarity) AS side WHERE side < 0
WITH since, item, concept, count(CASE WHEN review.time > since THEN 1 END) AS lately, count(*) AS ever WHERE lately > 1
WITH item, concept, lately, ever, COUNT { (item)<-[:ABOUT]-() } AS reviews,
     COUNT { (item)<-[:ABOUT]-(review) WHERE review.time > since } AS recent
RETURN item.name AS item, concept.name AS concept, lately, recent AS ofRecentReviews, ever - lately AS before
ORDER BY lately - 1.0 * ever * recent / reviews DESC LIMIT 25;

// What complaints cost
// How far below an item's mean the reviews with each complaint rate it. `whytree fixes` also tells apart complaints that go together.
MATCH (item:Item)
WITH item ORDER BY COUNT { (item)<-[:ABOUT]-() } DESC, item.id LIMIT 1
MATCH (item)<-[:ABOUT]-(review:Review)
WITH item, review, toLower(trim(review.text)) AS text ORDER BY review.time, review.key
WITH item, CASE WHEN text =~ '(?s)(\\S+\\s+){11}\\S.*' THEN text ELSE review.key END AS original,
     head(collect(review)) AS review
WITH item, avg(review.rating) AS usual, collect(review) AS reviews
UNWIND reviews AS review
MATCH (review)-[mention:MENTIONS]->(:Term)-[:NAMES]->()-[:IS_A*0..]->(concept:Concept) WHERE concept.level < 3
WITH item, usual, size(reviews) AS reviews, concept, review, sum(mention.polarity) AS side WHERE side < 0
RETURN item.name AS item, concept.name AS concept, count(*) AS criticised,
       round(sum((usual - review.rating) / reviews), 3) AS starsLost
ORDER BY starsLost DESC LIMIT 10;

// Rivals
// The items that share most reviewers with one, and where each has more net praise.
MATCH (item:Item)
WITH item ORDER BY COUNT { (item)<-[:ABOUT]-() } DESC, item.id LIMIT 1
MATCH (item)<-[:ABOUT]-()<-[:WROTE]-(user)-[:WROTE]->()-[:ABOUT]->(rival:Item) WHERE rival <> item
WITH item, rival, count(DISTINCT user) AS shared ORDER BY shared DESC, rival.id LIMIT 5
RETURN item.name AS item, rival.name AS rival, shared, COLLECT {
  MATCH (item)-[ours:PERFORMS_ON]->(concept)<-[theirs:PERFORMS_ON]-(rival)
  WITH concept, theirs.praised - theirs.criticised - ours.praised + ours.criticised AS lead WHERE lead > 0
  RETURN concept.name ORDER BY lead DESC LIMIT 3
} AS aheadOn;

// Good at two things
// To choose them, start with MATCH (wish:Concept) WHERE wish.id IN ['oysters', 'wine'].
MATCH (wish:Concept {level: 1})
WITH wish ORDER BY COUNT { (wish)<-[:PERFORMS_ON]-() } DESC, wish.id LIMIT 2
MATCH (item:Item)-[performs:PERFORMS_ON]->(wish) WHERE performs.praised > 2 * performs.criticised
RETURN item.name AS item, item.price AS price, collect(wish.name) AS meets, min(performs.praised) AS praised
ORDER BY size(meets) DESC, praised DESC LIMIT 10;

// The best items on a concept
// Change DESC to ASC in the last line for the worst.
MATCH (concept:Concept {level: 2})
WITH concept ORDER BY COUNT { (concept)<-[:CARES_ABOUT]-() } DESC, concept.id LIMIT 1
MATCH (item:Item)-[performs:PERFORMS_ON]->(concept)
RETURN concept.name AS concept, item.name AS item, performs.praised AS praised, performs.criticised AS criticised
ORDER BY praised - criticised DESC LIMIT 10;

// Users with like tastes
// Those who keep raising the same leaf concepts as one user.
MATCH (user:User)
WITH user ORDER BY COUNT { (user)-[:WROTE]->() } DESC, user.id LIMIT 1
MATCH (user)-[mine:CARES_ABOUT]->(concept:Concept {level: 1})<-[theirs:CARES_ABOUT]-(other:User)
WHERE mine.mentions > 1 AND theirs.mentions > 1
RETURN user.id AS user, other.id AS other, collect(concept.name) AS shared,
       round(sum(sqrt(mine.mentions * theirs.mentions)), 1) AS likeness
ORDER BY likeness DESC LIMIT 10;

// Complaints by category
// The concepts that draw the most criticism in each category.
MATCH (category:Category)<-[:IN_CATEGORY]-(:Item)-[performs:PERFORMS_ON]->(concept:Concept {level: 1})
RETURN category.id AS category, concept.name AS concept,
       sum(performs.criticised) AS criticised, sum(performs.praised) AS praised
ORDER BY criticised DESC LIMIT 25;

// To whom do we recommend this, and for what?
// It reads what `whytree recommend --save` wrote.
MATCH (item:Item)
WITH item ORDER BY COUNT { (item)<-[:RECOMMENDED]-() } DESC, item.id LIMIT 1
MATCH (user:User)-[listed:RECOMMENDED]->(item)
RETURN item.name AS item, user.id AS user, listed.rank AS rank, listed.reasons AS reasons, listed.model AS model
ORDER BY rank, user LIMIT 25;

// The reasons that we give most
// It reads what `whytree explain --save` wrote.
MATCH (:Explanation)-[:REASON]->(concept:Concept)
RETURN concept.id AS reason, count(*) AS answers ORDER BY answers DESC, reason LIMIT 25;

// What users turn down
// Items and pages with a thumbs down.
MATCH (user:User)-[:GAVE]->(:Feedback {verdict: -1})-[:JUDGES]->(target)
RETURN target.id AS target, count(DISTINCT user) AS users ORDER BY users DESC, target LIMIT 25;

// A page's neighbourhood
// Its links in both directions, and its categories. To choose it, start with MATCH (page:Page {id: 'Apple'}).
MATCH (page:Page) WHERE page.words IS NOT NULL
WITH page ORDER BY COUNT { (page)-[:LINKS_TO]->() } DESC, page.id LIMIT 1
MATCH link = (page)-[:LINKS_TO|IN_CATEGORY]-()
RETURN link LIMIT 60;
