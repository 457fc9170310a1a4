"""The languages other than English that we know something about."""

from textmine.languages.language import Language, words

GERMAN = Language(
    "de",
    "German",
    articles=words("der die das des dem den ein eine einer eines einem einen"),
    conjunctions=words("und oder"),
    prepositions=words("von in für auf zu mit bei aus nach über zwischen gegen"),
    sentence_openers=words("Der Die Das Ein Eine Er Sie Es Wir Ich Dies Diese Dieser Aber Doch Wenn Im In Dann Dabei"),
    clipped_words=words("etc ca min max bzw usw"),
    compound_endings=words("n s en es e"),
    closed_compounds=True,
    forms_of_address=words("Herr Herrn Herren Frau liebe werte"),
)
DUTCH = Language(
    "nl",
    "Dutch",
    articles=words("de het een"),
    conjunctions=words("en of"),
    prepositions=words("van in voor op met door bij uit naar over tussen tegen"),
    sentence_openers=words("De Het Een Hij Zij Ze We Wij Ik Dit Deze Dat Er Maar Als In Daarna"),
    closed_compounds=True,
    forms_of_address=words("mijnheer Mijnheer mevrouw Mevrouw"),
)
FRENCH = Language(
    "fr",
    "French",
    articles=words("le la les l' un une"),
    conjunctions=words("et ou"),
    prepositions=words("de d' du des à au aux en pour par sur avec dans entre contre"),
    sentence_openers=words("Le La Les L' Un Une Il Elle Ils Elles Nous Je On Ce Cette Ces Mais Si Dans En Puis"),
    head_first=True,
    forms_of_address=words("Monsieur Madame"),
)
SPANISH = Language(
    "es",
    "Spanish",
    articles=words("el la los las un una"),
    conjunctions=words("y o"),
    prepositions=words("de del a al en para por con sobre entre contra"),
    sentence_openers=words("El La Los Las Un Una Este Esta Estos Pero Si En Se"),
    head_first=True,
    forms_of_address=words("señor Señor señora Señora"),
)
ITALIAN = Language(
    "it",
    "Italian",
    articles=words("il lo la i gli le l' un una"),
    conjunctions=words("e o"),
    prepositions=words("di del della dei delle a da in per con su tra contro"),
    sentence_openers=words("Il Lo La Gli Le L' Un Una Questo Questa Ma Se In Si"),
    head_first=True,
    forms_of_address=words("signor Signor signora Signora"),
)
OTHERS = (
    *(GERMAN, DUTCH, FRENCH, SPANISH, ITALIAN),
    Language("pt", "Portuguese", head_first=True),
    Language("ca", "Catalan", head_first=True),
    Language("gl", "Galician", head_first=True),
    Language("ro", "Romanian", head_first=True),
    Language("pl", "Polish", head_first=True),
    Language("sv", "Swedish", closed_compounds=True),
    Language("da", "Danish", closed_compounds=True),
    Language("nb", "Norwegian", closed_compounds=True),
    Language("fi", "Finnish", closed_compounds=True),
)
