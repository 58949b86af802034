"""Posts of 1 KB that cost what prose costs: a large vocabulary by Zipf's law, paragraphs and some markup.

A third are plain ASCII, a third have typographic marks and accents, and a third have emphasis.
"""

import random
from itertools import accumulate

POST_BYTES = 1024
VOCABULARY = 20_000
COMMONEST = (
    "the and to of a he she in was it her his that with you I had at as for on not but is from they him "
    "up out back all into then said what there one be have no if down so were like over could eyes hand "
    "door before would through now only where again still night light voice road water sword looks turns"
)
ONSETS = ("b", "br", "c", "ch", "d", "f", "g", "gr", "h", "l", "m", "n", "p", "r", "s", "sh", "st", "t", "w")
VOWELS = ("a", "e", "i", "o", "u", "ea", "ou")
ENDINGS = ("", "", "s", "d", "n", "r", "t", "ng", "ly", "ck")
STYLES = (
    ('"{}," she says.', "{}, and won't."),
    ("“{},” Íñigo says.", "{}—and won’t."),
    ('"{}," she says, *very* softly.', "{}, and **will not**."),
)


def varied_posts(count):
    chance = random.Random(0)
    words = dict.fromkeys(COMMONEST.split())
    while len(words) < VOCABULARY:
        syllables = (chance.choice(ONSETS) + chance.choice(VOWELS) for _ in range(chance.randint(1, 3)))
        words["".join(syllables) + chance.choice(ENDINGS)] = None
    vocabulary = list(words)
    weights = list(accumulate(1 / rank for rank in range(1, VOCABULARY + 1)))

    def post(style):
        text = ""
        while len(text.encode()) < POST_BYTES:
            drawn = chance.choices(vocabulary, cum_weights=weights, k=chance.randint(5, 18))
            sentence = chance.choice((*style, *["{}."] * 6)).format(" ".join(drawn).capitalize())
            text += sentence + chance.choice((" ", " ", " ", "\n\n"))
        return text.encode()[:POST_BYTES].decode(errors="ignore").rpartition(" ")[0].rstrip() + "."

    return [post(STYLES[number % len(STYLES)]) for number in range(count)]
