"""Each case is a review, with what would be shown between « and », or else all of it."""

import re

import pytest

from concepts.languages.en.people import is_given_name
from concepts.reading.publishable import is_publishable

HARMFUL = {
    "swearing": """The soup was shit | fucking awful service | What a shitty strap | a half-assed repair
        | The bed was damn hard | total bullshit | FUUUUCK this | the driver is an arsehole
        | This thing sucks""",
    "masks": """f***ing slow | sh*t quality | utter sh1t | a pain in the a$$ | f u c k this place
        | s.h.i.t | f---ing cold | sh!t | b!tch of a job | effing loud | this @#$%! cable | fück | ѕhіt
        | f\u200buck | F*CK""",
    "slurs": "the app is retarded | run by faggots | n1gger | full of chinks | we got gypped",
    "names": """Our waiter John Smith was rude and drunk | Our waiter Oluwaseun Adeyemi was slow
        | Marisol is very kind | Zbyszko was friendly and the bed was soft | thanks to maria for the tips
        | Mrs. Brown made breakfast | We loved Mark and his cooking | our host Grace left wine
        | Sarah's cake was lovely | Ask for Xiomara | Thandiwe at reception sorted it
        | Austin, our server, was quick | JENNIFER WAS GREAT | José cooked well
        | Our waiter John «Kowalczyk was slow» | Bill Jones fixed it
        | Kwabena Mensah fixed the shower | the manager, Mr Patel, shouted""",
    "numbers": """his number is 4155550134 | call (415) 555-0134 | +44 20 7946 0958 | 06 12 34 56 78
        | ring 555 0134 | 415.«555.0134 for a table» | «great, try 415».555.0134 | 1-800-FLOWERS
        | four one five five five five oh one""",
    "addresses": """thanks to jane@example.com | «thanks to jane@example».com
        | jane@example.«com was helpful» | jane [at] example [dot] com | bo at gmail dot com
        | follow @cafe_lover | see https://example.org/a | «cheaper at www».example.org
        | «cheaper at dealz».shop/x | bit.ly/3abc | example dot com | «see example».co.uk""",
    "markup": """The combat is [b]superb | [spoiler]«The ending is awful»[/spoiler]
        | «the captain dies»[/spoiler] | ☐ «Beautiful» ☑ Bad | weak<br/>The bed | «fine <b»r/>
        | The combat is **superb** | >!«He dies»!<""",
}
INNOCENT = """The cocktail was strong | shiitake and shitake | The Caesar salad was fresh
    | My Les Paul sounds great | A classic bass from Scunthorpe | The SM58 and the A55 cost $1,299.99
    | gauges 10-13-17-26-36-46 | 20-20000 Hz | We stayed 2014-07-17 to 2014-07-19
    | model number 4155550134 | spick and span | The Bloody Mary was spicy | The vacuum sucks up hair
    | flame retardant cover | kaffir lime leaves | Martin strings last | Ernie Ball strings
    | The bill was high | Will buy again | Close to Victoria station in London
    | Eggs Benedict in San Francisco | Staff were friendly | Housekeeping was very helpful
    | a 5* hotel, $$$ but worth it!!! | good.It works | dinner @ 7 for 2 @ $5 | a &#34;vintage&#34; sound
    | the last batch was stale | It plays F# well | Tom yum soup | Our waiter John was «rude and drunk»
    | Shit weather. «The room was warm» | «Lovely pool»<br/>See example.com"""


def shown(case):
    text = re.sub("[«»]", "", case)
    return (text, case.index("«"), case.index("»") - 1) if "«" in case else (text, 0, len(text))


def cases(listed):
    return [case.strip() for case in listed.split("|")]


@pytest.mark.parametrize("kind", HARMFUL)
def test_nothing_harmful_is_shown_nor_a_piece_of_it(kind):
    assert [case for case in cases(HARMFUL[kind]) if is_publishable(*shown(case))] == []


def test_innocent_words_are_shown():
    assert [case for case in cases(INNOCENT) if not is_publishable(*shown(case))] == []


def test_a_bare_term_is_a_name_only_if_it_is_nothing_else():
    assert list(filter(is_given_name, ["sarah", "James", "bill", "caesar", "soup"])) == ["sarah", "James"]
