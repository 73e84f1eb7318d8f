"""Words and idioms that praise or criticise, as reviewers use them.

VADER's lexicon was rated on social media. These lists add what it lacks ("flimsy", "falls apart") and
overrule it where reviews differ ("sick", "play"). Verbs, nouns and adjectives are listed uninflected.
"""

from concepts.mining.function_words import word_set

_BY_VALENCE = {
    3.0: """amazing awesome beautiful best brilliant delectable delicious delightful divine excellent
        exceptional exquisite extraordinary fabulous fantastic flawless gorgeous great heavenly immaculate
        impeccable incredible love lovely magnificent marvelous mouthwatering outstanding perfect perfection
        phenomenal scrumptious sensational spectacular splendid stellar stunning sublime superb superlative
        terrific top-notch topnotch first-rate unbeatable unmatched unparalleled wonderful yummy yum adore""",
    2.0: """accommodating accurate addictive adorable affordable appealing appetizing aromatic articulate
        attentive attractive authentic balanced bargain better breeze charming classy clean clear comfortable
        comfortably comfy convenient cool cordial courteous cozy cosy crisp crispy cute delicate dependable
        durable easy effective efficient effortless elegant engaging enjoy enjoyable entertaining ergonomic
        fast favorite favourite flavorful flavourful fluffy fragrant fresh friendly fun functional gem generous
        glad good gracious handy happy hearty heavy-duty helpful high-quality hospitable ideal impress
        impressive indestructible inexpensive innovative intuitive inventive inviting juicy killer
        knowledgeable lightweight lively luscious lush luxurious memorable neat nice nifty personable pleasant
        pleased pleasure plentiful polite precise pristine professional prompt punchy quick reasonable recommend
        refreshing relaxing reliable responsive rich roomy robust romantic rugged satisfied satisfying savory
        seamless silky sleek slick smooth snappy solid spacious speedy spotless stable sturdy stylish succulent
        superior supportive tasteful tasty tender thoughtful unique useful user-friendly versatile vibrant
        vivid welcoming well-built well-made well-designed winner worth worthwhile excel exceed""",
    1.2: """abundant acceptable adequate adjustable airy ample bright capable casual compact consistent creamy
        creative crunchy decent eclectic educational extensive fair fine flexible free genuine handsome homemade
        improve improvement informative intimate moist natural plush portable powerful practical proper quiet
        secure sharp silent simple slim snug straightforward strong sufficient sweet tidy transparent trendy
        warm washable waterproof well correctly easily upgrade authentic original fancy""",
    0.5: "ok okay alright light soft inexpensively available quickly",
    -1.2: """average bulky buzz crowded dark dated dense dim dry heavy hiss hum loose loud mushy noise odd
        ordinary plain salty scratch sticky stiff strange thin tight tiny tricky unusual weird cold slip wait
        replace return refund repair forget lose stop drop limit limited miss smell tough overly""",
    -2.0: """annoy annoying arrogant awkward bad bitter bland blurry boring break brittle broken bug buggy
        bumpy burnt buzzy cheaply cheesy chewy chintzy clumsy clunky complain complaint complicated
        condescending confusing corrode costly crack crackle cramped crappy crash creaky crooked cumbersome
        damage damaged dead defect deteriorate die difficult dingy dirty disappoint disappointing
        disappointment dislike dismissive downside drab drawback dull error expensive fail failure faint
        faulty fiddly finicky flaky flavorless flaw flimsy forgettable fragile fray freeze frustrate
        frustrating glitch glitchy greasy grainy gripe gritty harsh hassle ignore impolite impossible inaccurate
        inadequate inattentive incompetent inconsistent inconvenient incorrect indifferent ineffective inferior
        irritating issue itchy lack lacking lackluster lacklustre lag laggy lame leak leaky lifeless limp
        lukewarm malfunction meager mediocre meh mess messy misleading missing mistake muddy muffled musty noisy
        obnoxious oily outdated overcharge overcooked overdone overheat overpriced over-priced overrated pain
        plasticky poor pretentious pricey pricy problem pushy rattle regret rickety rough rubbery rude runny
        rushed rust rusty scratchy shabby shaky shoddy shrill skimpy sloppy slow sluggish smelly snobby snooty
        soggy sour stale stingy struggle stuck stuffy subpar sub-par surly tacky tasteless tedious tepid tinny
        trouble ugly unappealing unappetizing unattentive unbalanced unclear uncomfortable undercooked
        underpowered underwhelming uneven unfortunately unfriendly unhelpful unimpressive uninspired unpleasant
        unprofessional unreliable unremarkable unresponsive unstable watery weak wilted wobble wobbly worse
        wrong avoid refuse""",
    -3.0: """abysmal appalling atrocious awful crap defective disaster disgusting dreadful filthy garbage gross
        hate horrendous horrible horrid inedible junk lousy nasty nightmare outrageous pathetic rancid
        ridiculous ripoff rip-off rotten rubbish stink suck terrible trash unacceptable unbearable unusable
        useless waste worst worthless""",
    -0.6: "cheap small hard",
    0.0: """play played playing plays player want wanted wish hope no yes please like thank thanks friend
        friends party special specials treat value share shared sure pretty super help original matter number
        pay paid charge charged charges cut cuts hand hands top energy interest fit fits fitted fire gun
        battle fight war attack gain delay delayed distortion distorted lead low lower leave alone crazy
        insane sick mad wicked kill killed shock blind block blocks hide chop jerk tension stress pressure
        security support supported supports warranty feeling entertainment credit gift game toy
        definitely certainly honestly truly actually clearly ready huge big growing increase increased
        dinner hot spicy active passive solution challenge adventure demand empty forced resolve save
        kind sentence spirit spirits mean straight rock rocks strike trick tricks dear plays boost fan fans""",
}
VALENCES = {word: valence for valence, words in _BY_VALENCE.items() for word in words.split()}

# They judge only in one part of speech: "it works", "I like", but not "my work", "like a dream".
VERB_VALENCES = {"like": 1.8, "work": 1.0, "last": 1.0, "fit": 0.8, "rock": 2.0, "hold": 0.4, "help": 0.8}

_IDIOMS_BY_VALENCE = {
    3.0: """to die for, top notch, out of this world, second to none, blow away, blow me away, like a charm,
        like a dream, like a champ, like a tank, like a glove, melt in, can't beat, can't be beat,
        hard to beat, can't go wrong, first rate, five star, 5 star, couldn't be happy, couldn't be better,
        couldn't ask for, can't say enough, can't get enough, spot on, hit the spot, kick ass""",
    2.0: """do the job, do its job, do the trick, get the job done, hold up, stay in tune, bang for, a steal,
        a must, must have, must try, a plus, a hit, heavy duty, thumb up, on time, on point, stand out,
        user friendly, as advertised, as described, come back for, light weight, laid back, can't wait,
        go wrong with, worth the wait, plenty of, look forward""",
    -2.0: """fall apart, come apart, fall off, come off, come loose, wear out, give out, stop work, quit work,
        cut out, out of tune, send back, send it back, let down, rip off, stay away, thumb down, take forever,
        so so, to be desired, hit or miss, nothing special, nothing to write, not worth, over priced,
        a joke, hard to, run out, dry out, water down, go back to the, shut down, one star, 1 star,
        not enough, no longer""",
    0.0: "as well, no doubt, not only, not just, no matter, not to mention, kind of, no wonder, if not, or not",
}
IDIOMS = {
    " ".join(idiom.split()): valence
    for valence, idioms in _IDIOMS_BY_VALENCE.items()
    for idiom in idioms.split(",")
}

INTENSIFIERS = word_set(
    "very really extremely incredibly absolutely totally super so highly truly exceptionally"
)
# "Too" makes a fault of any adjective.
EXCESSES = frozenset(["too", "overly", "excessively"])
# What follows them is not so, and the writer would have it so.
WISHES = [
    wish.strip()
    for wish in """wish, if only, should be, should have, could be, could have been, could use, would be nice,
    would be better, would have been, would have liked, would like, would prefer, would have preferred,
    need to be, need more, need a better, was hoping, had hoped, supposed to""".split(",")
]
# What follows them is supposed or sought, not found.
SUPPOSITIONS = word_set("if unless whether hope hopefully want wanted looking expected expecting")

# "High" praises a quality and criticises a price: a size takes its sign from what it measures.
SIZES = {
    **dict.fromkeys(word_set("high long large big huge wide enormous massive steep hefty vast giant"), 1),
    **dict.fromkeys(word_set("low short small tiny minimal little cheap slim modest"), -1),
}
DESIRABILITY = {
    **dict.fromkeys(
        word_set("""quality life portion serving selection variety value range resolution speed performance capacity
        screen display storage memory space room menu list choice durability sustain output warranty
        helping battery"""),
        1,
    ),
    **dict.fromkeys(
        word_set("price cost noise wait line queue bill fee hum hiss buzz latency lag weight delay markup"),
        -1,
    ),
}
