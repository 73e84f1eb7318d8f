"""The words that columns' names are made of, by what they speak of."""

import re

from loaders.shops.judging.foreign_words import in_english

_WORD = re.compile(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![a-z])")
_RUN_TOGETHER = re.compile(r"(?<=\w{3})(id|name)$")


def words_of(name: str) -> set[str]:
    """The same for "hotelName", "Hotel_Name" and "hotelname"."""
    parts = (part for word in _WORD.findall(name) for part in _RUN_TOGETHER.split(word.lower()) if part)
    return {each for part in parts for each in in_english(part)}


# What is reviewed, the narrowest first: a beer before its brewery, a product before its shop.
_THINGS = """product item article asin app application package game book isbn movie film show anime album
    recipe course drug medicine beer wine car vehicle listing property hotel restaurant attraction tour
    venue place branch park airline professor doctor hospital school university business company firm
    employer bank store shop outer"""
RANKS = {word: rank for rank, word in enumerate(_THINGS.split())}
THING = set(RANKS)
BOOK = words_of("book isbn bookshelves my")
WORK = BOOK | words_of("movie film director directors genre genres watched")
PERSON = words_of(
    "user reviewer reviewers author customer consumer guest critic taster member buyer by profile"
)

ID = words_of("id uid uuid code key number no sku slug asin isbn")
NAME = words_of("name title display full nick screen profile info reviewed outer")
OWN = words_of("review reviews my your user reviewer customer guest posted written submitted reviewed")
OPINION = words_of("review reviews comment comments feedback opinion testimonial")
TEXT = OPINION | words_of("text body content message description")
HEADLINE = words_of("title headline heading header subject summary")
PROS = words_of("pros pro positive pos like likes liked good")
CONS = words_of("cons con negative neg dislike dislikes disliked bad")
RATING = words_of("rating ratings rate rated star stars score overall")
THUMB = words_of("recommend recommends recommended recommendation thumb thumbs liked disliked verdict")
TIME = words_of("date time timestamp datetime at on created posted published submitted written updated")

# It tells of an item or a person, and is neither.
ATTRIBUTE = words_of(
    """order session transaction row record unique index category department division class type genre
    brand country city state region location nationality language job first last version device source file
    publisher size color colour gender age status sentiment price cost currency count total average avg
    helpful votes likes year room trip cabin seat route condition platform verified parent"""
)
# The shop, the catalogue or the exporting program put it there.
NOT_THE_REVIEWERS = words_of(
    """reply replies replied response responded answer owner developer seller merchant manager admin internal
    address about bio plot synopsis overview blurb features specs amenities tags categories question scraped
    crawled seen fetched exported birth born joined since release released publication launch moderator
    moderation staff vendor host agent private"""
)
