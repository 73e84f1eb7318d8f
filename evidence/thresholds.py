"""How much evidence it takes to say a thing. docs/explanations.md puts each rule in words."""

# Verdicts, in reviews.
DOUBT = 1.25  # standard errors under a share: the true one lies above that bound about nine times in ten
Z_95 = 1.96  # the same for a 95% interval
LEAST_VERDICTS = 5  # of each of two shares; with fewer, the normal approximation finds differences everywhere
CLEAR_REVIEWS = 3  # fewer than this are thin evidence, however well they agree
AGREED_SHARE = 0.7  # a side with less than this share of the reviews has a mixed verdict
LEADING_SHARE = 0.6  # a side with less than this has no lead, however many reviews there are
MIXED_WEIGHT = 0.5  # of a reason with a mixed verdict, beside an agreed one
FEW_REVIEWS = 5  # only an item with fewer shows what rests on one review

# Reasons and caveats.
SPECIFICITY = 0.4  # how far a telling reason goes before a likely one, unless a request says otherwise
PLAIN_REASON = 0.95  # the weight of one whose key points only praise it, beside one that makes a point
POINTLESS_REASON = 0.3  # and of one with no key point, which is given only to make up...
LEAST_REASONS = 2  # ...this many
STRAY_REASON = 0.4  # the weight of a plain word that the shop's trades lack, which may be a scrap of a name
BORROWED_POINT = 0.65  # of a key point's weight, where it is that of a kind or a part beneath
OWN_SHARE = 0.5  # of its mentions, for a concept with no key point to be given in place of those beneath it
ECHO_SHARE = 0.5  # of an implied concept's mentions, from which it may only repeat a named one
CAVEATS = 2  # unless a request says otherwise
CAVEAT_SHARE = 0.04  # of the reviews, surely: it takes 2 of 20, 3 of 36, 7 of 100 and 48 of 1,000
CAVEAT_LEAD = 1.5  # its complaints for each review that praises it
POINTLESS_CAVEAT = 4, 0.1  # without a key point it takes this many complaints, or this share of the reviews
SELLER_SHARE = 0.5  # of an item's mentions; with so many of delivery and the like, they are its features

# The reader's confidence in a mention. They were set on the domain that it was calibrated on.
CONFIDENCE_POWER = 6  # among quotes, a sure one goes before a well-turned one
PRAISE_QUOTE_CONFIDENCE = 0.75  # the least for a quote, and so for a reason to be shown at all
COMPLAINT_QUOTE_CONFIDENCE = 0.8
POINT_CONFIDENCE = 0.7  # of the mention that words a key point
FURTHER_QUOTE_CONFIDENCE = 0.93
CHOICE_QUOTES = 3  # a caller that asks for more wants breadth, and the further ones need be no surer
BEYOND_DOUBT = 0.88  # one such complaint is a caveat, where the reviews are few

# The reader's strength of a quote: how well it stands alone.
WHOLE_QUOTE_STRENGTH = 0.3  # no more than this is a fragment, if the mention has a confidence
FURTHER_QUOTE_STRENGTH = 0.6  # stands in where a mention has no confidence

# What the judge of statements says, from 0 to 1.
WHOLE_QUOTE, WHOLE_POINT = 0.4, 0.6
SIDE_OF_A_QUOTE, SIDE_OF_A_POINT = 0.15, 0.4  # it is a second opinion beside the reader's, and a weaker one
PRAISING_POINT = 0.5  # "small" may be read as praise, and must not be shown as that
POINTED = 0.72  # midway from "great location" to "close to the metro"
ASIDE = 0.5
TIDY_QUOTE = 0.2  # one slip of spelling leaves more, and two do not

# Key points.
# The least, by the reviews on its concept's side. In a crowd, two can agree by misreading.
POINT_REVIEWS = (4, 12, 40, 150), (1, 3, 4, 7)
REPEATS = 0.55  # the cosine from which a further one adds too little
COVERAGE_POWER = 0.5  # a wording that reads better may cover fewer reviews
USUAL_WORDING = 0.2  # times the log of the reviews that use nearly the same words
POINT_LENGTHS = (1, 2, 4, 8), (0.97, 1, 1, 0.55)  # a weight, by its words
BACKED_SHARE = 0.3  # of its statements must have each of its words, or one like it
IDLE_WORD = 0.9  # a weight for each: "huge portions" before "portions were incredibly huge"
NAMED_POINT_WEIGHT = 1.4  # "huge portions" before "huge"
PLAIN_POINT_WEIGHT = 0.15  # of each review behind "great location"
POINT_OF_A_PARENT = 0.08  # of a parent's reviews, for a key point of something beneath to stand under it
LESSER_POINT = 0.1  # of the first one's weight, under which another is not shown

# A quote's score is multiplied by these...
TYPICAL_QUOTES, UNTYPICAL_QUOTE = (1.0, 0.75, 0.7), 0.45  # if it makes the first key point, a later or none
STRAY_QUOTE = 0.15  # if it makes none, and does not name its feature either
QUOTE_LENGTHS = (10, 30, 80, 160), (0.6, 1, 1, 0.5)  # by its characters
OTHER_FEATURE = 0.7  # for each that it judges too
BARE_QUOTE = 0.3  # plus how much it says
# ...and cut by at most these shares.
STRAY_CHILD_CUT = 0.3  # when it speaks for a parent through a term that few of the reviews use
IMPLIED_CUT = 0.1  # when it does not name its feature
BORROWED_CUT = 0.3  # when it names another, as "the bathroom was large" does under room size
SAME_QUOTE = 0.85  # the cosine from which two say the same
WHOLE_FOREIGN_QUOTE = 0.6  # how well the reader must have cut a quote that the English judge cannot read
