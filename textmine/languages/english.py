"""English."""

from textmine.languages import aliases, english_roots, english_words
from textmine.languages.language import Language, TermContext, words

# A list of bare spellings would also catch "back", "third" and "US".
_FUNCTION_LEMMAS = {
    "VERB": "be have do",
    "ADJ": "other such own same many much more most few several less least",
    "ADV": """
        about again ago almost already also always anyway anywhere around as else elsewhere enough even ever
        everywhere furthermore hence here how however indeed instead just least less maybe meanwhile more moreover
        most much never nevertheless no not now often once only otherwise perhaps quite rather really so sometimes
        somewhat somewhere still then there thereby therefore though thus too very when where why yet all both
        either any etc etc. e.g. i.e. that this the but up down out off over in on
    """,
}
# The results are only compared, never shown, so a rule may overreach as long as it yields no other real word.
_BRITISH_TO_AMERICAN = {
    r"(\w{3}i|ly)s(e[drs]?|ers|ing|able|ation(?:s|al)?)\b": r"\1z\2",
    r"(\w[bdghilmnprtv])our(s|ed|ers?|ing|all?y?|abl[ey]|ites?|hoods?|ful|less)?\b": r"\1or\2",
    r"(\wt|fib|calib|euv)re(s?)\b": r"\1er\2",
    r"(def|off|lic|pret)ence": r"\1ense",
    r"ae(m|di|sth|co|tio|ol)|oe(soph|str|dem|tal|tus|a\b|uv)": r"e\1\2",
    r"(\w{2}[ae]l)l(ed|ing|ers?|ors?)\b": r"\1\2",
    r"(log)ue(s?)\b|(gram)me(s?)\b|(judg|\bag)e(ments?|ing)\b|(alumin)i(um)": r"\1\2\3\4\5\6\7\8",
    r"sulph": "sulf",
}
_WAVERING = {
    r"e$": "",
    r"k$": "c",
    r"\B[aeo]": "a",
    r"\By": "i",
    r"\B[csz]+": "s",
    r"(l)l|(m)m|(n)n|(p)p|(r)r|(t)t": r"\1\2\3\4\5\6",
}
_CUES = {
    "and": ["X and Y", "X , and Y"],
    "or": ["X or Y"],
    "list": ["X , Y ,", "X , Y and", "X , Y or", ", X and Y", ", X , and Y", ", X or Y"],
    "contrast": [
        *("either X or Y", "neither X nor Y", "whether X or Y", "both X and Y", "between X and Y", "from X to Y"),
        *("X rather than Y", "X than Y", "X but Y", "X but not Y", "X , not Y", "X versus Y", "X instead of Y"),
    ],
    "alias": [
        *("X ( Y )", "X ( or Y )", "X , or Y ,", "X known as Y", "X , known as Y", "X , also known as Y"),
        *("X ( also known as Y", "X , also called Y", "X ( also called Y", "X , i.e. Y"),
    ],
    "kinds": [
        *("X such as Y ...", "X , such as Y ...", "X including Y ...", "X , including Y ...", "X like Y ..."),
        *("X , especially Y ...", "X , particularly Y ...", "X , mainly Y ...", "X , notably Y ...", "X ( e.g. Y ..."),
        *("Y and other X", "Y or other X", "Y , and other X"),
    ],
}
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_SERIES = (
    _ORDINALS,
    "dozen hundred thousand million/mln billion/bln trillion",
    "half one-third two-third/two-thirds one-fourth/one-quarter three-fourth/three-quarter one-fifth one-tenth",
    "double triple/treble quadruple",
    "ii iii iv vi vii viii",
    "january/jan february/feb march april/apr may june july august/aug september/sept october/oct november/nov "
    "december/dec",
    "milligram/mg gram kilogram/kilo/kg ton/tonne ounce/oz pound/lb liter/litre gallon barrel/bbl bushel/bu acre "
    "hectare/ha millimeter/mm centimeter/cm meter/metre kilometer/kilometre/km inch foot/ft yard mile",
    "kilobyte/kb megabyte/mb/meg gigabyte/gb/gig terabyte/tb",
    "monday tuesday wednesday thursday friday saturday sunday",
    "yesterday today tonight tomorrow",
    "morning afternoon evening night",
    "spring summer autumn/fall winter",
    "minute/min hour/hr day week month year/yr decade century",
    "hourly daily weekly monthly quarterly yearly/annual/annually",
    "north south east west northeast northwest southeast southwest",
    "father/dad/daddy/papa mother/mom/mum/mommy/mama son daughter brother sister uncle aunt grandfather grandmother",
    "northern southern eastern western",
    "red orange yellow green blue purple pink brown black white gray/grey",
)
_CONVERSES = (
    "send receive, read write, ask answer/reply, question answer, teach learn, teacher student/pupil, "
    "buyer/purchaser seller/vendor, purchase sale, importer exporter, lender/creditor borrower/debtor, "
    "surplus deficit, profit loss, asset liability, income/revenue expense/expenditure, supply demand, "
    "producer consumer, production consumption, input output, upload download, sender receiver/recipient, "
    "landlord tenant, plaintiff defendant, doctor patient, host guest, cause effect, problem solution, live die, "
    "enter leave/exit, arrival departure, manual automatic, manually automatically, hardware software, "
    "last/previous/prior next/following, left right, upper lower, top bottom, front rear/back, inner outer, "
    "inlet outlet, inboard outboard, minimum/min maximum/max, client server, source destination/target, true false"
)
_GENERIC_MODIFIERS = """
    additional appropriate bad basic best better big certain clear common correct current different due early
    effective entire existing first following further future general good great high important key large last late
    little long low main major necessary new next old overall particular possible potential present previous proper
    real recent relevant respective second short significant similar simple single small specific strong third total
    true typical usual various whole
"""
_GENERIC_NOUNS = """
    absence amount approach area aspect basis beginning case context day degree effect effort end example extent fact
    importance issue kind lack level manner matter means month need number order part period point possibility
    presence problem purpose question range reason regard respect result role situation sort term thing time type use
    variety view way week year
"""
_ABBREVIATIONS = """
    al. approx. Approx. Art. Capt. cf. Cf. Col. Dept. dept. Eq. eq. esp. Fig. fig. Figs. figs. incl. Lt. pp. Ref. ref.
    resp. Sec. Sgt. Sr. viz. Vol. vol. Ave. Blvd. mr. mrs. ms. dr. st. jr. inc. corp. ltd. u.s. u.k. MR. MRS. DR. ST.
    INC. CORP. LTD. CO. co. Suppl. suppl. Eqs. Refs. Sect. Chap. Tab. Univ. Assoc. Natl. Intl. Govt. govt. Mfg.
"""
_MODIFIED_NOUN = "ADJ|NOUN|PROPN* NOUN|PROPN"

ENGLISH = Language(
    "en",
    "English",
    has_tagger=True,
    pipeline="en_core_web_sm",
    encoder="Xenova/all-MiniLM-L6-v2@751bff37182d3f1213fa05d7196b954e230abad9",
    function_lemmas={tag: words(lemmas) for tag, lemmas in _FUNCTION_LEMMAS.items()},
    surely_quoted=words("the and of with this that"),
    articles=words("a an the"),
    conjunctions=words("and or"),
    prepositions=words("of in for on to with by from at per between against"),
    sentence_openers=words("""
        The This That These Those It Its He She They We I You There But However In If When As An His Her Their Our
        Yet So For At On What Then After A Some Most Many All Both Each Such Although While Because Since Thus Here How
        Why Now Also Therefore Moreover Furthermore Meanwhile Nobody Nothing Everyone My Your Please Before During
    """),
    abbreviations=words(_ABBREVIATIONS),
    titles=words("mr. mrs. ms. dr. prof. st. vs. v. e.g. i.e. cf. a.k.a."),
    clipped_words=words("etc no nos ca est min max avg sq ft oz lb lbs hr hrs yr yrs sp spp subsp ssp var cv ch"),
    labels=words("""
        vitamin hepatitis influenza protein factor type group class grade stage phase category level plan option
        model series figure fig table appendix annex section part exhibit schedule panel point block building size
    """),
    clitic_borders=r"(?i) (?<=[\w.]) (?= n't(?:'|$) | '(?:s|d|m|ll|re|ve)(?:'|$) )",
    fused_words=words("""
        can|not gon|na got|ta do|nt does|nt did|nt is|nt are|nt was|nt were|nt has|nt have|nt had|nt ca|nt wo|nt ai|nt
        could|nt would|nt should|nt i|m i|ve you|re you|ve you|ll they|re they|ve that|s there|s what|s he|s she|s
    """),
    dictionary=english_words,
    rough_stems={"['’]?s$|ed$|ing$": "", "ed$|ing$": "e"},
    regional_spellings=_BRITISH_TO_AMERICAN,
    negators=words("not n't nt never cannot no"),
    not_negated=words("only just doubt matter"),
    clitics=words("' 's 're 've 'll 'd 'm n't"),
    capitalized_words=words("I"),
    optional_accents=True,
    possessive=r"'s?(\s|$)",
    wavering_spellings=_WAVERING,
    noun_phrase=f"ADJ, VERB, {_MODIFIED_NOUN} (ADP|PART|NUM|SYM {_MODIFIED_NOUN})?, PROPN+ CCONJ PROPN+",
    term_context=TermContext(
        links=r"^(of|'s|\d|/|and|&)$",
        never=words("""
            today Today tomorrow Tomorrow tonight Tonight yesterday Yesterday
            al alia et ibid Ibid mutandis mutatis versa
        """),
        determiners=words("a an the its their"),
        past_participle="ed$",
        gerund="ing$",
        unmarked_plurals=words("people police"),
        latin=words("vitro vivo situ silico utero"),
        name_prefixes=words("al"),
        names_or_pronouns=words("I"),
        nouns_or_adverbs=words("back home"),
        nouns_or_adjectives=words("back"),
    ),
    generic_words={
        "ADJ": words(_GENERIC_MODIFIERS),
        "NOUN": words(_GENERIC_NOUNS),
        "VERB": words("add answer ask come get give go include know make say see show take tell think want"),
    },
    ordinal=r"^(\d+(st|nd|rd|th)|(four|fif|six|seven|eigh|nin|ten)th)$",
    forms_of_address=words("Mr Mrs Ms Madam dear Dear"),
    genitive="of",
    comparative_endings=words("er est"),
    not_a_kind=words("""
        non anti former other same such certain various different several many total half dozen million billion mln
        huge massive latest more most
    """),
    cues=_CUES,
    aliases=aliases.ENGLISH,
    word_roots=english_roots.ROOTS,
    other_writings=english_roots.OTHER_WRITINGS,
    series=_SERIES,
    converses=tuple(_CONVERSES.split(", ")),
    ordinal_endings=words("st nd rd th"),
    deriving_endings=words("""
        a ae al an ance ant ar ary ate ation e ed ence ency ent er es ex ia ial ian ic ical ify ile ine ing ion is ism
        ist ity ive ize ise ization ly ment ness oid on or ory osis otic ous s sis tic um ure us y able ible ility i
    """),
)
