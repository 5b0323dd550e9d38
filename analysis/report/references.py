"""The works that a manuscript may cite, in APA style."""

import re

from ..display.text import italic


def _article(opening: str, journal_and_volume: str, rest: str) -> str:
    return f"{opening} {italic(journal_and_volume)}{rest}."


# By their authors as the text names them, and their year.
WORKS = {
    ("Anderson", 1991): _article(
        "Anderson, J. R. (1991). The adaptive nature of human categorization.",
        "Psychological Review, 98",
        ", 409–429",
    ),
    ("Billman and Knutson", 1996): _article(
        "Billman, D., & Knutson, J. (1996). Unsupervised concept learning and value systematicity: A complex "
        "whole aids learning the parts.",
        "Journal of Experimental Psychology: Learning, Memory, and Cognition, 22",
        "(2), 458–475",
    ),
    ("Gureckis and Love", 2002): (
        "Gureckis, T. M., & Love, B. C. (2002). Modeling unsupervised learning with SUSTAIN. In "
        f"{italic('Proceedings of FLAIRS 2002')}. AAAI Press. https://aaai.org/papers/flairs-2002-033/"
    ),
    ("Heit", 1995): _article(
        "Heit, E. (1995). Belief revision in models of category learning.",
        "Proceedings of the Annual Meeting of the Cognitive Science Society, 17",
        "",
    )
    + " https://escholarship.org/uc/item/4359909r",
    ("Kruschke", 1992): _article(
        "Kruschke, J. K. (1992). ALCOVE: An exemplar-based connectionist model of category learning.",
        "Psychological Review, 99",
        ", 22–44",
    ),
    ("Love et al.", 2004): _article(
        "Love, B. C., Medin, D. L., & Gureckis, T. M. (2004). SUSTAIN: A network model of category learning.",
        "Psychological Review, 111",
        "(2), 309–332",
    ),
    ("Medin et al.", 1987): _article(
        "Medin, D. L., Wattenmaker, W. D., & Hampson, S. E. (1987). Family resemblance, conceptual "
        "cohesiveness, and category construction.",
        "Cognitive Psychology, 19",
        "(2), 242–279",
    ),
    ("Nosofsky et al.", 1994): _article(
        "Nosofsky, R. M., Gluck, M. A., Palmeri, T. J., McKinley, S. C., & Glauthier, P. (1994). Comparing "
        "models of rule-based classification learning: A replication and extension of Shepard, Hovland, and "
        "Jenkins (1961).",
        "Memory & Cognition, 22",
        ", 352–369",
    ),
    ("Peirce et al.", 2019): _article(
        "Peirce, J., Gray, J. R., Simpson, S., MacAskill, M., Höchenberger, R., Sogo, H., Kastman, E., & "
        "Lindeløv, J. K. (2019). PsychoPy2: Experiments in behavior made easy.",
        "Behavior Research Methods, 51",
        "(1), 195–203",
    ),
    ("Rigoux et al.", 2014): _article(
        "Rigoux, L., Stephan, K. E., Friston, K. J., & Daunizeau, J. (2014). Bayesian model selection for "
        "group studies—Revisited.",
        "NeuroImage, 84",
        ", 971–985",
    ),
    ("Shepard et al.", 1961): _article(
        "Shepard, R. N., Hovland, C. I., & Jenkins, H. M. (1961). Learning and memorization of classifications.",
        "Psychological Monographs: General and Applied, 75",
        "(13), 1–42",
    ),
    ("Stephan et al.", 2009): _article(
        "Stephan, K. E., Penny, W. D., Daunizeau, J., Moran, R. J., & Friston, K. J. (2009). Bayesian model "
        "selection for group studies.",
        "NeuroImage, 46",
        "(4), 1004–1017",
    ),
    ("Zou and Donner", 2008): _article(
        "Zou, G. Y., & Donner, A. (2008). Construction of confidence limits about effect measures: A general "
        "approach.",
        "Statistics in Medicine, 27",
        "(10), 1693–1702",
    ),
}


def references(text: str) -> list[str]:
    """Return the works that a text cites, in alphabetical order."""
    text = text.replace(" & ", " and ")
    return [
        entry
        for (authors, year), entry in sorted(WORKS.items())
        if re.search(rf"{re.escape(authors)}(’s|'s|,)? \(?{year}", text)
    ]
