"""The values that the papers print, as plain data."""

# The source that stands for people, where the other sources are models.
OBSERVED = "observed"

# Heit (1995), "Belief revision in models of category learning".
HEIT_PARTICIPANTS = 42
HEIT_SIZES = (0, 4, 8, 12, 16)
# Table 2: each measure and source, at those category sizes.
HEIT_TABLE_2 = {
    "sensitivity": {
        OBSERVED: (0.01, 0.32, 0.43, 0.45, 0.51),
        "bayesian": (0.00, 0.29, 0.44, 0.54, 0.61),
        "linear-operator": (0.00, 0.23, 0.41, 0.55, 0.65),
        "integration": (0.00, 0.29, 0.40, 0.45, 0.49),
        "network": (0.00, 0.23, 0.38, 0.46, 0.50),
    },
    "bias": {
        OBSERVED: (0.43, 0.22, 0.17, 0.14, 0.10),
        "bayesian": (0.43, 0.32, 0.25, 0.20, 0.17),
        "linear-operator": (0.43, 0.34, 0.26, 0.20, 0.15),
        "integration": (0.43, 0.23, 0.16, 0.12, 0.09),
        "network": (0.43, 0.27, 0.16, 0.10, 0.06),
    },
}
# The paper calls the linear operator's .064 "G", but that model's only rate is beta.
HEIT_PARAMETERS = {
    "bayesian": {"q": 0.72, "G": 10.08},
    "linear-operator": {"q": 0.72, "beta": 0.064},
    "integration": {"q": 0.85, "G": 4.73, "s": 0.23},
    "network": {"q": 0.73, "beta": 0.12, "theta": 1.29},
}
# Added to every prediction, as the mean rating was 53%.
HEIT_OFFSET = 0.03
HEIT_RMSE = {"bayesian": 0.0504, "linear-operator": 0.0563, "integration": 0.0261, "network": 0.0364}
# The effects that he reports, each as (df1, df2, F), and each with p < .001.
HEIT_ANOVA = {
    "congruent": (1, 41, 83.0),
    "observed": (4, 164, 70.2),
    "congruent:block": (4, 164, 37.0),
    "observed:block": (16, 656, 23.0),
}

# Gureckis & Love (2002), Table 2: the accuracy of Billman & Knutson's (1996) participants, and of SUSTAIN.
GURECKIS_LOVE_TABLE_2 = {
    OBSERVED: {
        "exp2-isolating": 0.62,
        "exp2-structured": 0.73,
        "exp3-isolating": 0.66,
        "exp3-structured": 0.77,
    },
    "sustain": {
        "exp2-isolating": 0.67,
        "exp2-structured": 0.79,
        "exp3-isolating": 0.60,
        "exp3-structured": 0.77,
    },
}
# The share of one-dimensional sorts: Medin, Wattenmaker & Hampson's (1987) participants, and SUSTAIN.
ONE_DIMENSIONAL_SORTS = {OBSERVED: 1.0, "sustain": 0.99}

# Nosofsky, Gluck, Palmeri, McKinley & Glauthier (1994): mean error over 16 blocks of 16 trials.
NOSOFSKY_BLOCKS = 16
NOSOFSKY_MEAN_ERROR = {
    "type-1": 0.015,
    "type-2": 0.051,
    "type-3": 0.092,
    "type-4": 0.102,
    "type-5": 0.111,
    "type-6": 0.195,
}
