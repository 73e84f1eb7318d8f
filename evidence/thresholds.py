"""How much evidence it takes to say a thing. docs/explanations.md puts each rule in words."""

# Verdicts, in reviews.
DOUBT = 1.25  # standard errors under a share: the true one lies above that bound about nine times in ten
Z_95 = 1.96  # the same for a 95% interval
LEAST_VERDICTS = 5  # of each of two shares; with fewer, the normal approximation finds differences everywhere
CLEAR_REVIEWS = 3  # fewer than this are thin evidence, however well they agree
AGREED_SHARE = 0.7  # a side with less than this share of the reviews has a mixed verdict
LEADING_SHARE = 0.6  # a side with less than this has no lead, however many reviews there are
MIXED_WEIGHT = 0.5  # of a reason with a mixed verdict, beside an agreed one
CAVEAT_REVIEWS = 2
MOST_CAVEATS = 2

# The reader's confidence in a mention. They were set on the domain that it was calibrated on.
CONFIDENCE_POWER = 4  # among quotes, a sure one goes before a well-turned one
PRAISE_QUOTE_CONFIDENCE = 0.75  # the least for a quote, and so for a reason to be shown at all
COMPLAINT_QUOTE_CONFIDENCE = 0.7
FURTHER_QUOTE_CONFIDENCE = 0.93
CHOICE_QUOTES = 3  # a caller that asks for more wants breadth, and the further ones need be no surer
BEYOND_DOUBT = 0.88  # one such complaint is a caveat
LONE_PHRASE_CONFIDENCE = 0.85  # for a phrase that only one review uses...
LONE_PHRASE_AMONG = 12  # ...which among more phrases than this is odd, and likely misread

# The reader's strength of a quote: how well it stands alone.
WHOLE_QUOTE_STRENGTH = 0.3  # no more than this is a fragment, if the mention has a confidence
FURTHER_QUOTE_STRENGTH = 0.6  # stands in where a mention has no confidence

# A quote's strength is cut by at most these shares.
UNTYPICAL_CUT = 0.2  # when no other review has its opinion
STRAY_CHILD_CUT = 0.3  # when it speaks for a parent through a term that few of the reviews use
