"""The closed classes of English, and the words that decide where a compound begins."""

from concepts.languages.language import ENGLISH

FUNCTION_WORDS = ENGLISH.words("function_words")

# Empty alone, but the head of a feature's name: "battery life", "noise level".
COMPOUND_HEADS = ENGLISH.words("compound_heads")
# Empty alone, but part of a feature's name before another noun: "customer service".
COMPOUND_MODIFIERS = ENGLISH.words("compound_modifiers")
# Before another noun they judge or measure it, and name no kind of it: "quality cable", "size guitar".
LOOSE_MODIFIERS = ENGLISH.words("loose_modifiers")
# Adjectives that pick a thing out or date it, and name no kind of it.
POINTING_ADJECTIVES = ENGLISH.words("pointing_adjectives")
