"""In a sentence, words between stars are bold. See `setStressed` in player/dom.js."""

STAR = "\N{SUBSTITUTE}"  # Stands for a star in a user's text, which never has control characters.


def unstarred(name: str) -> str:
    return name.replace("*", STAR)


def unstressed(sentence: str) -> str:
    return sentence.replace("*", "").replace(STAR, "*")
