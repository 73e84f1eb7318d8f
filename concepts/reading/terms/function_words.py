"""The closed classes of English, and the words that decide where a compound begins."""


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


FUNCTION_WORDS = word_set(
    """the a an my your our their every another whose thier teh its his her this these those that no some any
    each several few many other others such all both either neither enough more most less least much i
    we they u ya im ive id youre theyre you he she thats theres whats hes shes it something anything
    everything nothing someone anyone everyone somebody anybody everybody nobody none mine yours ours
    theirs hers there me him us them em myself yourself himself herself itself ourselves themselves
    ones whatever whoever one two three four five six seven eight nine ten eleven twelve fifteen
    twenty thirty forty fifty sixty hundred hundreds thousand thousands million zero dozen dozens half
    be is are was were am been being isn't aren't wasn't weren't ain't isnt arent wasnt werent aint 'm
    're 's have has had having haven't hasn't hadn't havent hasnt hadnt 've will would could should
    shall may might must ought cannot can't won't wouldn't couldn't shouldn't don't doesn't didn't
    cant wont wouldnt couldnt shouldnt dont doesnt didnt 'll 'd gonna wanna gotta can do does did to
    of in on at for with from by into onto upon via per without within among amongst between during
    against toward towards despite besides beside throughout versus vs unlike than including regarding
    due w/ beyond behind across under underneath beneath thru about around over through along above
    below near up down out off past as after before since until till like and or nor & + / plus but
    because if unless although though while whilst whereas however when whenever except cuz whether
    yet so once then which who whom what where why how wherever not never very too also really quite
    rather just only even still already always often almost again ever here now maybe perhaps else
    instead anyway anyways anymore otherwise thus therefore hence soon ago away apart together
    somewhat somehow sometimes twice kinda sorta alot please yes yeah oh ah hey lol etc btw imo imho
    fyi ie eg today tonight tomorrow yesterday everywhere anywhere somewhere nowhere later forever
    upstairs downstairs nowadays overall meanwhile regardless well pretty super way far first second
    third last next same own sure best better worse worst great good fine ok okay"""
)

# The commonest words of other languages in the Latin script, less those that English shares.
FOREIGN_WORDS = word_set(
    """el la los las es muy pero una que por para con del lo y mas bueno buena esta se su
    le les est et tres une des du pas je il ce pour avec mais qui sont bien
    der das ist und nicht sehr ein eine ich mit aber auch sich auf zu fur von
    di che molto sono della ottimo gli muito nao uma bom foi
    het een niet maar zeer ik voor och att det inte er og ikke jest nie bardzo sie bir cok yang tidak"""
)

# Empty alone, but the head of a feature's name: "battery life", "noise level".
COMPOUND_HEADS = word_set("life time level line hour area unit spot end top order")
# Empty alone, but part of a feature's name before another noun: "customer service".
COMPOUND_MODIFIERS = word_set("customer user house side front back top bottom product wait time line")
# Before another noun they judge or measure it, and name no kind of it: "quality cable", "size guitar".
LOOSE_MODIFIERS = word_set("quality size style grade type price value stock bargain")
# Adjectives that pick a thing out or date it, and name no kind of it.
POINTING_ADJECTIVES = word_set(
    """new old other own same whole entire only various different similar certain particular specific actual
    real previous original current usual normal regular typical additional extra overall general final initial
    recent single multiple included provided supplied used existing following said mentioned personal"""
)
