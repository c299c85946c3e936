"""The words that negate, condition or limit a statement, and the pronouns, by language."""

import re
from functools import cache
from typing import NamedTuple


class Language(NamedTuple):
    """Each field is a regular expression."""

    common: str
    """Frequent words that identify the language: `no` negates in Spanish, but not in Portuguese."""
    negations: str
    conditions: str
    limits: str
    """Words of quantity, limit and obligation."""
    pronouns: str
    """With the articles and auxiliary verbs: the words that an editor's brackets may replace."""
    is_spaced: bool = True
    """Whether the expressions match only whole words."""


# The first is used where no language is recognised.
_LANGUAGES = {
    "English": Language(
        "the|and|of|to|is|that|with|it|are",
        r"(?<!or )not(?! only| just)|no(?! doubt| matter|-|\.)|never|cannot|\w+n['’]t|neither|nor"
        "|none|nobody|nothing|nowhere|without|hardly|rarely|seldom",
        "(?:but )?(?:only )?(?:if|when)|unless|except|until|but only"
        "|provided that|(?:as|so) long as|assuming",
        "exactly|least|most|up to|more|less|fewer|only|all|every|each|any|some|many|few|several"
        "|always|usually|often|sometimes|forever|almost|nearly|approximately|roughly|(?:un)?limited"
        r"|(?:over|under|above|below|about|within)(?=\W*$| \d)|m(?:ax|in)imum|once|twice|half"
        "|two|three|four|five|six|seven|eight|nine|ten|(?:hundred|thousand|[mb]illion)s?"
        "|must|shall|should|(?-i:may|MAY)|might|can(?!['’])|could|required|optional(?:ly)?"
        "|recommended|mandatory|guaranteed",
        "i|me|my|we|us|our|you|your|he|him|his|she|her|it|its|they|them|their|(?:our|their)s"
        r"|\w+sel(?:f|ves)|this|that|these|those|which|who|one|such|so|here|there|then|the|an?"
        r"|former|latter|am|is|are|was|were|be|been|being|ha[sd]|have|do|does|did|will|would"
        r"|(?<=['’])(?:s|d|m|re|ve|ll)",
    ),
    "German": Language(
        "der|die|das|und|ist|nicht|mit|den|ein|zu|sich|wird|auch|oder|von|für|auf|ich|du",
        r"nicht(?! nur)|nichts|nie|niemals|niemand|kein\w*|weder|ohne|kaum",
        "(?:aber )?(?:nur )?(?:dann,? )?(?:wenn|falls|sofern)|solange|soweit|außer|es sei denn",
        "genau|mindestens|höchstens|bis zu|mehr|weniger|nur|alle|immer|muss|müssen|soll|kann|darf",
        r"ich|wir|uns|du|er|sie|es|ih[mnr]\w*|(?:sein|mein|unser|dies|ein)(?:e[mnrs]?)?|d(?:e[mnrs]|ie|as)"
        "|dort|hier|ist|sind|war|hat",
    ),
    "French": Language(
        "le|les|des|est|et|une|du|pas|dans|pour",
        r"ne|n(?=['’])|(?:pas|non)(?! seulement)|jamais|aucune?|rien|ni|sans",
        "(?:seulement )?(?:si|s['’]ils?|lorsque)|sauf|à moins|à condition|tant que",
        "exactement|moins|plus|jusqu|seulement|tous|toujours|doit|doivent|peut|peuvent",
        "je|nous|ils?|elles?|on|lui|leurs?|l[ea]?|les|ce|cet|cette|ces|cela|ça|son|sa|ses|y|en",
    ),
    "Spanish": Language(
        "el|los|las|y|del|es|una|por|con",
        "no(?! s[oó]lo)|nunca|jamás|ning[uú]n[oa]?|nadie|nada|ni|sin(?! embargo)|tampoco",
        "(?:s[oó]lo )?(?:si|cuando)|salvo|excepto|a menos que|a no ser que|siempre que",
        "exactamente|menos|más|hasta|s[oó]lo|tod[oa]s|siempre|deben?|pueden?",
        "yo|nosotros|él|ellas?|ellos?|l[aeo]s?|el|sus?|est?[aeo]s?",
    ),
    "Portuguese": Language(
        "o|os|não|do|da|em|uma|é|com",
        "não(?! só| apenas)|nunca|jamais|nenhuma?|ninguém|nada|nem|sem",
        "(?:só|apenas) se|caso|quando|salvo|exceto|a menos que|a não ser que|desde que",
        "exatamente|menos|mais|até|só|apenas|tod[oa]s|sempre|devem?|podem?",
        "eu|nós|d?el[ae]s?|[ao]s?|seus?|suas?|is[st]o|es[st][ae]s?",
    ),
    "Italian": Language(
        "il|di|che|è|per|della|gli|non|sono",
        "non(?! solo)|mai|nessun[oa]?|niente|né|senza",
        "(?:solo )?(?:se|quando)|salvo|tranne|eccetto|a meno che|purché",
        "esattamente|almeno|meno|più|fino a|solo|tutt[ie]|sempre|deve|devono|può",
        "io|noi|lui|lei|loro|ess[aeio]|il|l[aeo]|su[aeo]|quest[aeio]|ciò",
    ),
    "Dutch": Language(
        "het|een|van|niet|dat|voor|zijn|wordt",
        "niet(?! alleen)|nooit|geen|niemand|niets|zonder",
        "(?:alleen )?(?:als|wanneer)|tenzij|indien|mits|behalve|zolang",
        "precies|minstens|hoogstens|meer|minder|alleen|alle|altijd|moet|mag|kan",
        "ik|wij|we|hij|zij|ze|het|hem|haar|hun|de|dit|dat|deze|die",
    ),
    "Swedish, Danish and Norwegian": Language(
        "och|og|att|är|på|det|inte|ikke",
        "inte|ikke|aldrig|aldri|ingen|inget|utan|uden|uten",
        "(?:bara|endast) om|såvida|förutom|hvis|medmindre|med mindre|dersom",
        "exakt|mind?st|högst|højst|bara|endast|kun|all[ae]|al[lt]tid|altid|måste|skall?|må|kan",
        "j[ae]g|vi|han|h[ou]n|de[mnt]?|de[nt][nt][ae]",
    ),
    "Polish": Language(
        "się|jest|w|z|że|nie|oraz",
        r"nie(?! tylko)|nigdy|żad\w+|nikt|bez",
        "(?:tylko )?(?:jeśli|jeżeli|gdy)|chyba,? że|o ile|pod warunkiem|z wyjątkiem",
        "dokładnie|najmniej|najwyżej|tylko|wszystkie|zawsze|musi|może",
        "ja|my|on[aeio]?|jego|jej|ich|go|t[aeo]|ten",
    ),
    "Russian and Ukrainian": Language(
        "[а-яіїє]+",
        "не(?! только| лише)|нет|ни|ні|никогда|ніколи|нельзя|немає|без",
        "(?:только )?(?:если|когда)|кроме|при условии|пока не|якщо|крім",
        "ровно|менее|более|только|лише|все|всегда|завжди|долж(?:ен|н[аоы])|может",
        "я|мы|ми|он[аио]?|він|вон[аио]|его|е[её]|их|эт(?:[аио]|от)|це",
    ),
    "Chinese": Language(
        "[的是了在和这這不]",
        "不(?![同仅僅但过過断斷少错錯久管论論])|没有?|沒有?|无法|無法|并非|並非|从未|尚未|未能|禁止",
        "除非|如果|只要|只有|前提是|但仅|若",
        "恰好|至少|最多|至多|所有|总是|必须|必須|应该|可以",
        "[我你他她它][们們]?|[这這那][个個些]?|[其该該此]",
        is_spaced=False,
    ),
    "Japanese": Language(
        "[ぁ-ゖ]",
        "(?<!少)ない|ません|なかった|(?<![必まら])ず(?![っつ])",
        "ただし|但し|の?場合|の?とき|なら(?!な)|に限り|限り",
        "ちょうど|少なくとも|最大|最小|以上|以下|のみ|すべて|常に|必ず",
        "[こそあ][れの]ら?|彼[女ら]?|私",
        is_spaced=False,
    ),
    "Korean": Language(
        "[가-힣]",
        r"않\w*|없\w*|아[니닙닌]\w*|못\w*|\b안\b",
        r"단,|다만|경우|\b때만",
        "정확히|최소|최대|이상|이하|모든|항상|반드시",
        r"\b(?:[이그]것|그들|그녀|우리)\w?|\b[이그]는?\b",
        is_spaced=False,
    ),
}
CONTRAST = r"\b(?:but|sondern|mais|sino|maar|bensì|lecz)\b|而是"
"""A negation reaches no further than these, as in `not fast but safe`."""


class Words(NamedTuple):
    common: re.Pattern[str]
    negation: re.Pattern[str]
    condition: re.Pattern[str]
    limit: re.Pattern[str]
    pronoun: re.Pattern[str]


def words_for(passage: str) -> Words:
    """The words of the language that `passage` is most likely in."""
    return max(_compiled(), key=lambda words: len(words.common.findall(passage)))


@cache
def _compiled() -> list[Words]:
    return [
        Words(*(_compile(pattern, language.is_spaced) for pattern in language[:-1]))
        for language in _LANGUAGES.values()
    ]


def _compile(pattern: str, is_spaced: bool) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b" if is_spaced else pattern, re.IGNORECASE)
