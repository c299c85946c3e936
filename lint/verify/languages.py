"""The words that negate a statement or put a condition on it, by language."""

import re
from functools import cache
from typing import NamedTuple


class Language(NamedTuple):
    """Each field is a regular expression."""

    common: str
    """Frequent words that identify the language: `no` negates in Spanish, but not in Portuguese."""
    negations: str
    conditions: str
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
    ),
    "German": Language(
        "der|die|das|und|ist|nicht|mit|den|ein|zu|sich|wird|auch|oder|von|für|auf|ich|du",
        r"nicht(?! nur)|nichts|nie|niemals|niemand|kein\w*|weder|ohne|kaum",
        "(?:aber )?(?:nur )?(?:dann,? )?(?:wenn|falls|sofern)|solange|soweit|außer|es sei denn",
    ),
    "French": Language(
        "le|les|des|est|et|une|du|pas|dans|pour",
        r"ne|n(?=['’])|(?:pas|non)(?! seulement)|jamais|aucune?|rien|ni|sans",
        "(?:seulement )?(?:si|s['’]ils?|lorsque)|sauf|à moins|à condition|tant que",
    ),
    "Spanish": Language(
        "el|los|las|y|del|es|una|por|con",
        "no(?! s[oó]lo)|nunca|jamás|ning[uú]n[oa]?|nadie|nada|ni|sin(?! embargo)|tampoco",
        "(?:s[oó]lo )?(?:si|cuando)|salvo|excepto|a menos que|a no ser que|siempre que",
    ),
    "Portuguese": Language(
        "o|os|não|do|da|em|uma|é|com",
        "não(?! só| apenas)|nunca|jamais|nenhuma?|ninguém|nada|nem|sem",
        "(?:só|apenas) se|caso|quando|salvo|exceto|a menos que|a não ser que|desde que",
    ),
    "Italian": Language(
        "il|di|che|è|per|della|gli|non|sono",
        "non(?! solo)|mai|nessun[oa]?|niente|né|senza",
        "(?:solo )?(?:se|quando)|salvo|tranne|eccetto|a meno che|purché",
    ),
    "Dutch": Language(
        "het|een|van|niet|dat|voor|zijn|wordt",
        "niet(?! alleen)|nooit|geen|niemand|niets|zonder",
        "(?:alleen )?(?:als|wanneer)|tenzij|indien|mits|behalve|zolang",
    ),
    "Swedish, Danish and Norwegian": Language(
        "och|og|att|är|på|det|inte|ikke",
        "inte|ikke|aldrig|aldri|ingen|inget|utan|uden|uten",
        "(?:bara|endast) om|såvida|förutom|hvis|medmindre|med mindre|dersom",
    ),
    "Polish": Language(
        "się|jest|w|z|że|nie|oraz",
        r"nie(?! tylko)|nigdy|żad\w+|nikt|bez",
        "(?:tylko )?(?:jeśli|jeżeli|gdy)|chyba,? że|o ile|pod warunkiem|z wyjątkiem",
    ),
    "Russian and Ukrainian": Language(
        "[а-яіїє]+",
        "не(?! только| лише)|нет|ни|ні|никогда|ніколи|нельзя|немає|без",
        "(?:только )?(?:если|когда)|кроме|при условии|пока не|якщо|крім",
    ),
    "Chinese": Language(
        "[的是了在和这這不]",
        "不(?![同仅僅但过過断斷少错錯久管论論])|没有?|沒有?|无法|無法|并非|並非|从未|尚未|未能|禁止",
        "除非|如果|只要|只有|前提是|但仅|若",
        is_spaced=False,
    ),
    "Japanese": Language(
        "[ぁ-ゖ]",
        "(?<!少)ない|ません|なかった|(?<![必まら])ず(?![っつ])",
        "ただし|但し|の?場合|の?とき|なら(?!な)|に限り|限り",
        is_spaced=False,
    ),
    "Korean": Language(
        "[가-힣]",
        r"않\w*|없\w*|아[니닙닌]\w*|못\w*|\b안\b",
        r"단,|다만|경우|\b때만",
        is_spaced=False,
    ),
}
CONTRAST = r"\b(?:but|sondern|mais|sino|maar|bensì|lecz)\b|而是"
"""A negation reaches no further than these, as in `not fast but safe`."""


class Words(NamedTuple):
    common: re.Pattern[str]
    negation: re.Pattern[str]
    condition: re.Pattern[str]


def words_for(passage: str) -> Words:
    """The words of the language that `passage` is most likely in."""
    return max(_compiled(), key=lambda words: len(words.common.findall(passage)))


@cache
def _compiled() -> list[Words]:
    return [
        Words(*(_compile(pattern, language.is_spaced) for pattern in language[:3]))
        for language in _LANGUAGES.values()
    ]


def _compile(pattern: str, is_spaced: bool) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b" if is_spaced else pattern, re.IGNORECASE)
