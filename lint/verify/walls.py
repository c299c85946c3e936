"""Recognises what a site shows in place of a page: a wall, a bot check or a "not found" notice."""

import re
from urllib.parse import urlsplit

MOST_LETTERS_ON_A_WALL = 1500

_NOT_FOUND = (
    r"(?:page|file|article|post|content) (?:was |is )?(?:not found|unavailable|not available)"
    r"|(?:page|article)[^.]{0,40}(?:does(?:n['’]t| not) exist|no longer (?:exists|available)"
    r"|(?:can|could)(?:not|n?['’]t| not) be found)|(?:can|could)(?:not|n?['’]t| not) find "
    r"(?:that|this|the) page|nicht gefunden|page (?:introuvable|non trouvée)|no encontrada"
    r"|não encontrada|non trovata|niet gevonden|не найдена|页面不存在|見つかりません|찾을 수 없"
)
_BOT_CHECK = (
    r"access denied|just a moment|attention required|are you a (?:robot|human)"
    r"|before you continue|too many requests"
)
_NOTICE = re.compile(
    r"(?i)(?:enable|turn on|requires?|without) javascript|javascript (?:is|must be|to)"
    r"|(?:log|sign) ?(?:in|up) to (?:continue|read|view|see)|(?:that )?you are (?:a )?human"
    r"|checking your browser|captcha|not a robot|unusual traffic|rate limit exceeded"
    r"|(?:we|site) uses? cookies|accept (?:all|cookies)|(?:verwende|nutze)[nt] cookies"
    r"|alle akzeptieren|tout accepter|(?:utilisons des|utilizamos|usamos) cookies"
    r"|(?:not available|unavailable) in your (?:country|region)|(?:down for|under) maintenance"
    rf"|domain (?:is|may be) for sale|{_BOT_CHECK}|{_NOT_FOUND}"
)
_PAYWALL = re.compile(
    r"(?i)(?:subscribe|register|(?:log|sign) ?(?:in|up))(?: now)? to "
    r"(?:continue reading|keep reading|read (?:the (?:full|rest)|this))|subscribe to continue"
    r"|(?:article|story|post) is (?:only )?(?:for|available to) (?:paid |paying )?subscribers"
    r"|réservée? aux abonnés|nur für abonnenten"
)
# An article's title may mention these words, so a match has to be most of one part of the title.
_TITLE = re.compile(
    rf"(?i)\W*(?:(?:oops|sorry|error|fehler|erreur|404|410|403)\W*)*(?:(?:\w+ ){{0,3}}"
    rf"(?:{_NOT_FOUND})|{_BOT_CHECK}|not found|forbidden|404|(?:log|sign) ?in)(?: error)?\W*"
)
_LOGIN_PATH = re.compile(r"(?i)/(?:log[-_]?in|sign[-_]?in|sso|authwall|consent)(?:[/.]|$)")
_ERROR_PATH = re.compile(r"(?i)/(?:404|not[-_]?found|error)(?:\.\w+)?/?$")
_INDEX_FILE = re.compile(r"(?:index|default|home)(?:\.\w+)?")
_LANGUAGE_FOLDER = re.compile(r"(?i)[a-z]{2}(?:[-_][a-z]{2})?")


def wall_notice(text: str) -> str:
    """Why a page with little text of its own may be a wall. Any long page may have these words."""
    notice = _NOTICE.search(text)
    return f"the page has little text, and says `{notice[0]}`" if notice else ""


def paywall_notice(text: str) -> str:
    notice = _PAYWALL.search(text)
    return f"the page may be behind a paywall: it says `{notice[0]}`" if notice else ""


def wall_title(title: str) -> str:
    """Why a page with this title is not the one that was cited, however much else it shows."""
    parts = re.split(r" [-|–—·:] ", " ".join(title.split())[:200])
    notice = next(filter(_TITLE.fullmatch, parts), None)
    return f"the page's title says `{notice}`" if notice else ""


def detour(cited: str, reached: str) -> str:
    """Sites answer for a page that is gone, or closed, by redirecting to a more general one."""
    old, new = urlsplit(cited), urlsplit(reached)
    for pattern, page in ((_LOGIN_PATH, "a login page"), (_ERROR_PATH, "an error page")):
        if pattern.search(new.path) and not pattern.search(old.path):
            return f"it redirects to {page}"
    was, now = _folders(old.path), _folders(new.path)
    if len(now) < len(was) and now == was[: len(now)]:
        return "it redirects to an index page" if now else "it redirects to a home page"
    return ""


def _folders(path: str) -> list[str]:
    """The parts of a path that name a page: `/en/docs/index.html` has one."""
    parts = [part for part in path.split("/") if part and not _INDEX_FILE.fullmatch(part)]
    return parts[1:] if parts and _LANGUAGE_FOLDER.fullmatch(parts[0]) else parts
