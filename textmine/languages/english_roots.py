"""The Greek and Latin parts of learned English words, with their meanings in plain words. The list is model-written."""

# ^ and $ tie a short root to the start or the end of a word.
_ROOTS = """
    hepat:liver ^renal:kidney nephr:kidney cardi:heart coronar:heart pulmon:lung pneumo:lung gastr:stomach
    entero:intestine ^colo:colon cerebr:brain encephal:brain neur:nerve myel:marrow ^myo:muscle muscul:muscle
    oste:bone osse:bone ^ossi:bone skelet:bone chondr:cartilage arthr:joint articul:joint derm:skin cutane:skin
    hemat:blood ^hemo:blood emia$:blood emic$:blood angio:blood+vessel vascul:blood+vessel ^vaso:vessel phleb:vein
    ^venous:vein thromb:clot coagul:clot ocul:eye ophthalm:eye ^optic:eye ^oto:ear ^aural:ear auditor:hearing
    ^nasal:nose rhin:nose olfact:smell ^oral:mouth stomat:mouth ^dent:tooth odont:tooth lingu:tongue gingiv:gum
    ^labial:lip ^facial:face crani:skull cephal:head cervic:neck thora:chest pector:chest abdomin:belly
    mammar:breast ^masto:breast ^uter:womb hyster:womb ^oo:egg ^ovum:egg ovari:ovary testic:testis cyst:bladder
    uria$:urine ^urin:urine chole:bile biliar:bile splen:spleen adip:fat ^lipo:fat ^lipid:fat steat:fat glyc:sugar
    gluc:sugar sacchar:sugar lact:milk aden:gland vertebr:spine ^spinal:spine ^costal:rib dactyl:finger ^podo:foot
    brachi:arm femor:thigh ^dorsal:back ^caudal:tail cyte:cell ^cyto:cell cytic:cell cellul:cell histo:tissue
    kary:nucleus nucle:nucleus somat:body erythr:red leuk:white leuc:white melan:black cyan:blue chlor:green
    xanth:yellow chrom:color itis$:inflammation oma$:tumor carcin:cancer onco:cancer neoplas:tumor malignan:cancer
    pathy$:disease ^patho:disease algia$:pain dynia$:pain penia$:deficiency megaly$:enlargement plegia$:paralysis
    paresis$:weakness rrhag:bleeding rrhea$:flow ectomy$:removal otomy$:cutting plasty$:repair scopy$:examination
    graphy$:imaging therap:treatment toxic:damage
    genesis$:formation+development genic$:formation+development poie:production
    plasia$:growth
    trophy$:growth lysis$:breakdown lytic$:breakdown necro:death ^mortal:death ^lethal:death apopto:cell+death
    natal$:birth partum$:birth gestat:pregnancy gravid:pregnancy ^fetal:fetus pediatr:child geriatr:old senesc:aging
    matern:mother patern:father pyre:fever febril:fever emesis$:vomiting emetic$:vomiting pnea$:breathing
    respirat:breathing phag:eating phasia$:speech phobi:fear psych:mind mnesi:memory somn:sleep hypno:sleep
    kines:movement locomot:movement esthes:sensation scler:hardening steno:narrowing dilat:widening edema:swelling
    prurit:itch tension$:pressure tensive$:pressure convuls:seizure pharmac:drug natr:sodium kalemi:potassium
    calc:calcium ferr:iron cupr:copper ^hydro:water ^aque:water ^aqua:water therm:heat cryo:cold pyro:fire
    ^photo:light lumin:light ^aero:air pneumat:air ^baro:pressure ^litho:stone ^geo:earth terrestr:earth ^helio:sun
    ^solar:sun ^lunar:moon stellar:star ^astro:star ^marine:sea maritim:sea fluvi:river ^phyto:plant botan:plant
    ^zoo:animal myco:fungus dendr:tree arbor:tree ^foli:leaf ^murine:mouse ^bovine:cattle ^porcine:pig ^canine:dog
    ^feline:cat ^equine:horse ^ovine:sheep ^avian:bird ^simian:monkey ^pisc:fish anthrop:human chrono:time diurn:day
    nocturn:night morph:shape phon:sound acoust:sound ^hyper:high ^hypo:low tachy:fast brady:slow ^macro:large
    ^micro:small ^poly:many ^multi:many ^mono:one ^oligo:few ^hemi:half ^semi:half ^neo:new pseudo:false
    ^dys:abnormal ^intra:inside ^endo:inside ^extra:outside ^peri:around ^post:after ^ante:before ^homo:same
    ^hetero:different
"""
ROOTS = {root: meaning.replace("+", " ") for root, meaning in (entry.split(":") for entry in _ROOTS.split())}

_NUMBERS = ("one", "two ii", "three iii", "four iv", "five", "six vi", "seven vii", "eight viii", "nine ix", "ten")
_GREEK = "αalpha βbeta γgamma δdelta εepsilon ζzeta θtheta κkappa λlambda μmu σsigma τtau ωomega"
OTHER_WRITINGS = {word: str(number) for number, words in enumerate(_NUMBERS, 1) for word in words.split()}
OTHER_WRITINGS |= {entry[0]: entry[1:] for entry in _GREEK.split()}
