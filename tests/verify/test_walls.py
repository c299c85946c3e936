"""What a site shows in place of a page accuses no quote, and a real page is not taken for that."""

import json

import pytest
from verify.samples import FILLER, QUOTE, search

from research_lint.lint.verify.walls import detour

LONG = f"<p>{FILLER * 10}</p>"
DATA = json.dumps({"body": f"<p>{QUOTE.replace('idle', '<b>idle</b>')}</p>"}).replace(
    "<", "\\u003c"
)


@pytest.mark.parametrize(
    ("markup", "doubt"),
    [
        (f"{FILLER} We use cookies.", "`We use cookies`"),
        (f"{FILLER} Wir verwenden Cookies.", "`verwenden Cookies`"),
        (f"{FILLER} Solve the CAPTCHA.", "`CAPTCHA`"),
        (f"<title>Page not found | Example</title>{LONG}", "`Page not found`"),
        (f"<h1>404</h1>{LONG}", "`404`"),
        (f"<title>Seite nicht gefunden</title>{LONG}", "nicht gefunden"),
        (f"{LONG} Subscribe to continue reading.", "paywall"),
        (f'{LONG}<script type="application/ld+json">{{"isAccessibleForFree":false}}', "paywall"),
        (f"<div id=root></div>{FILLER}", "a script may build it"),
        (f"{LONG}<script>self.data = {DATA}</script>", "data of the page's scripts"),
        (f"{LONG}<template>{QUOTE}</template>", "hidden part"),
        ("Кэш пуст. ".encode("koi8-r") * 50 + FILLER.encode(), "can't be decoded"),
        (f"{FILLER} The pool keeps at most 128 idle connections… Log in to read on", "`Log in to"),
    ],
)
def test_a_wall_proves_nothing(markup, doubt):
    result = search(QUOTE, markup)
    assert (result.found, result.is_near_copy) == (False, False)
    assert doubt in result.doubt


@pytest.mark.parametrize(
    "markup",
    [
        f"<title>How to fix the error 404 Not Found in a proxy</title>{LONG}",
        f"{LONG} We use cookies. A CAPTCHA is no answer to a page not found.",
    ],
)
def test_an_article_about_walls_is_no_wall(markup):
    assert search(QUOTE, markup).doubt == ""


@pytest.mark.parametrize(
    ("old", "new", "page"),
    [
        ("/docs/pools", "/en-us/", "a home page"),
        ("/docs/pools", "/?from=pools", "a home page"),
        ("/docs/pools", "/en/docs/index.html", "an index page"),
        ("/docs/pools", "/404.html", "an error page"),
        ("/docs/pools", "/en/docs/pools/", None),
        ("/docs/index.html", "/docs/", None),
        ("/p/1", "/blog/pools", None),
        ("/", "/en/", None),
    ],
)
def test_redirects_to_a_more_general_page(old, new, page):
    expected = f"it redirects to {page}" if page else ""
    assert detour(f"http://a.test{old}", f"http://a.test{new}") == expected
