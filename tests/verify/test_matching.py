"""What counts as the same words, and what a miss is told."""

import html

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from verify.samples import FILLER, QUOTE, WRONG, in_html, pdf, search

from research_lint.lint.conventions.branch.evidence import Search
from research_lint.lint.verify.model import SourceError


@pytest.mark.parametrize(
    ("quote", "markup"),
    [
        ("two  words\n  here", "two\n\twords&nbsp;here"),
        ("caf\u00e9 menu", "cafe\u0301 menu"),
        ('it\'s "so" here', "it’s “so” here"),
        ("it said 'no' twice", "it said <q>no</q> twice"),
        ("fast - and small", "fast—and small"),
        ("fast -- pages 1-3", "fast &ndash; pages 1–3"),
        ("a &lt; b &amp; c", "a &lt; b &amp; c"),
        ("call `get()` **once**", "call <code>get()</code> <b>once</b>"),
        ("see [the guide](other.html) first", "see <a href=x>the guide</a> first"),
        ("see <em>this</em><br>first", "see this first"),
        ("`new` calls __init__ on Vec<T>", "new calls __init__ on Vec&lt;T&gt;"),
        ("pass *args and **kwargs", "pass *args and **kwargs"),
        ("max\\_size is set", "max_size is set"),
        ("one line\n> and the next", "one line and the next"),
        ("steps:\n- open\n- close", "steps:<ul><li>open<li>close</ul>"),
        ("name | size", "<table><tr><td>name<td>size</table>"),
        ("an efficient flow", "an e\ufb03cient \ufb02ow"),
        ("a database", "a data&shy;base"),
        ("The cache is cold.", "when the cache is cold, wait"),
        ("[t]he cache is cold", "The cache is cold"),
        ("called 'warm.'", "called “warm”."),
        ("first ... third", "first second third"),
        ("…second […] fourth. . . . sixth [...]", "first second third fourth fifth sixth"),
        ("unsafe code", "<b>un</b>safe code"),
        ("Keep it", "<span>Note</span><span>Keep it</span>"),
        ("Keep it", "<b>Note</b>Keep it"),
        ("It is old. It works", "It is old.<sup><a href=#n>[1]</a></sup> It works"),
        ("It is old.[1] It works", "It is old.<sup><a href=#n>[1]</a></sup> It works"),
        ("about 10² or 2^8 items", "about 10<sup>2</sup> or 2<sup>8</sup> items"),
        ("let x be small", "let <img alt=x> be small"),
        ("キャッシュは速い", "このキャッシュは\n速いです"),
        ("28 items", "128 items or 28 items"),
        ("the server", "the server's log"),
        ("Steps: 1. Open it - now. 2. Close it", "Steps:<ol><li>Open it - now.<li>Close it</ol>"),
        ("- open it * close it", "<ul><li><a>open</a> it<li>close it</ul>"),
        ("call :func:`~pool.get` or ``put``", "call <code>get</code> or <code>put</code>"),
        ("It is old. It works", "It is old.<sup>2,3</sup> It works"),
        ("The limit is 64", "The limit is <del>128</del> 64"),
        ("The limit is ~~128~~ 64", "The limit is <s>128</s> 64"),
        ("shown by a part", "<x-a><template shadowrootmode=open>shown by a part</template></x-a>"),
    ],
)
def test_presentation_is_forgiven(quote, markup):
    assert in_html(quote, markup).found


@pytest.mark.parametrize(
    ("quote", "markup"),
    [
        ("28 items", "128 items"),
        ("28 items", "<b>1</b>28 items"),
        ("28 items", "1.28 items"),
        ("280 items", "1,280 items"),
        ("5 degrees", "at -5 degrees"),
        ("at 5 degrees", "at -5 degrees"),
        ("5 seconds", "in .5 seconds"),
        (".5 seconds", "in 5 seconds"),
        ("version 3.", "version 3.11"),
        ("about 102 items", "about 10² items"),
        ("about 10", "about 10² items"),
        ("about 10 items", "about 10<sup>2</sup> items"),
        ("takes 15 ms", "takes 1.5 ms"),
        ("safe to use", "unsafe to use"),
        ("safe to use", "<b>un</b>safe to use"),
        ("blocking calls", "non-blocking calls"),
        ("you can", "you can’t"),
        ("you can", "you cannot"),
        ("it is safe", "it is not safe"),
        ("it is not safe", "it is safe"),
        ("it is nowhere", "it is now here"),
        ("it is not able", "it is notable"),
        ("clients must retry", "clients MUST retry"),
        ("if a < b", "if a &gt; b"),
        ("written in C++", "written in C"),
        ("eat, then sleep", "eat then sleep"),
        ("किताब", "किताबें"),
        ("third ... first", "first second third"),
        ("twice ... twice", "only twice"),
        ("secret words", "<style>secret words</style><!-- secret words -->"),
        ("...", "wait ... more"),
        ("about 106 items", "about 10<sup>6</sup> items"),
        ("about 106 items", "about 10<span style='vertical-align: super'>6</span> items"),
        ("about 10-6 items", "about 10<sup>-6</sup> items"),
        ("it is about 10", "it is about <span>10</span><sup>6</sup>"),
        ("6 items or so", "10<sup>6</sup> items or so"),
        ("5 km in all", "5 km<sup>2</sup> in all"),
        ("The limit is 128", "The limit is <del>128</del> 64"),
        ("It is safe", "<span style='text-decoration: line-through'>It is safe</span>"),
        ("it is <never>safe</never>", "it is safe"),
        ("` ` ` ` ` ` ` ` ` ` ` ` x", "`" * 200),
        ("it is <never> safe", "it is safe"),
        ("it is <!-- not --> safe", "it is safe"),
        ("the limit is 5. Then it waits", "the limit is then it waits"),
        ("it is a - b here", "it is a b here"),
    ],
)
def test_other_words_are_not_found(quote, markup):
    result = in_html(quote, markup)
    assert (result.found, result.doubt) == (False, "")
    assert not result.closest or "[-" in result.closest or "{+" in result.closest


@pytest.mark.parametrize(
    ("quote", "closest"),
    [
        (WRONG, "The pool keeps at most [-28-]{+128+} idle connections for each host"),
        ("the pool never keeps at most 128", "The pool [-never-] keeps at most 128"),
        ("keeps at most 128 connections for", "keeps at most 128 {+idle+} connections for"),
        ("28 idle connections for each host", "[-28-]{+128+} idle connections for each host"),
        (
            "The pool ... idle connections for each port",
            "idle connections for each [-port-]{+host+}",
        ),
        ("Zebras migrate by night", ""),
    ],
)
def test_the_closest_passage_marks_the_difference(quote, closest):
    assert in_html(quote, QUOTE).closest == closest


def test_a_long_passage_is_shortened_around_the_difference():
    words = [f"word{number}" for number in range(300)]
    closest = in_html(" ".join(words).replace("word250 ", "other "), " ".join(words)).closest
    assert "word249 [-other-]{+word250+} word251" in closest
    assert len(closest) < 400


def test_parts_in_another_order_are_named_as_such():
    assert in_html("each host ... The pool", QUOTE).out_of_order


@pytest.mark.parametrize(
    ("markup", "doubt"),
    [
        ("<div id=app></div><script src=app.js></script>", "next to no text"),
        (f"<nav>{FILLER}</nav><main>Loading</main><footer>{FILLER}</footer>", "next to no text"),
        (f"<p>{FILLER}</p><form><input type=password></form>", "login wall"),
        (f"<p>{FILLER}</p><noscript>Please enable JavaScript</noscript>", "`enable JavaScript`"),
        (f"<p>{FILLER}</p><div hidden>{QUOTE}</div>", "hidden part"),
        (f"<p>{FILLER}</p><div style='display: none'>{QUOTE}</div>", "hidden part"),
        (f"<p>{FILLER}</p>{QUOTE}".encode().replace(b"idle", b"\xeddle"), "can't be decoded"),
    ],
)
def test_a_page_that_may_not_show_its_text_proves_nothing(markup, doubt):
    result = search(QUOTE, markup)
    assert not result.found
    assert doubt in result.doubt


def test_a_short_page_counts_where_it_is_plainly_the_one_quoted():
    assert search(QUOTE, QUOTE).found
    assert search(WRONG, QUOTE).doubt == ""


def test_a_long_page_with_a_login_box_is_read():
    assert search(QUOTE, f"{FILLER * 10}<input type=password>") == Search()


def test_declared_encodings_are_used():
    text = "Кэш пуст"
    assert search(text, text.encode("koi8-r"), charset="koi8-r").found
    assert search(text, f"<meta charset=koi8-r>{text}".encode("koi8-r")).found
    assert search(text, text, charset="nonsense").found
    assert search(text, text.encode("utf-8-sig"), charset="koi8-r").found
    assert search(text, f"<meta charset=utf-16>{text}").found
    assert search("€5 œuvre", "<meta charset=iso-8859-1>€5 œuvre".encode("cp1252")).found
    assert search("手順①では", "手順①では".encode("cp932"), "text", "Shift_JIS").found


@pytest.mark.parametrize(
    ("quote", "text"),
    [
        ("use the pool first", "use **the** [pool](pool.md)\nfirst"),
        ("use **the** [pool](pool.md)", "use **the** [pool](pool.md)"),
        ("a non-zero example", "a non-\n   zero exam-\n   ple"),
        ("frees the lock when done", "    // frees the lock\n    // when done"),
        ("runs over the page", "Memo\nruns over\nLee [Page 1]\n\fMemo\nthe page\nLee [Page 2]\n"),
        ("call get or see the guide:", "  call :func:`get` or see `the guide <a.html>`_::"),
        ("one thing - another thing", "* one thing\n* another thing"),
        ('a "café" on two lines', r'{"text": "a \"caf\u00e9\" on\ntwo lines"}'),
        ("one line and the next", r'{"source": ["one line\n", "and the next"]}'),
        ("a bold claim", "<rss><item>a &lt;b&gt;bold&lt;/b&gt; claim</item></rss>"),
        ("inside a block", "Text\n\n<div>inside <b>a</b> block</div>"),
    ],
)
def test_plain_text_and_markdown(quote, text):
    assert search(quote, text, "text").found


@pytest.mark.parametrize(
    ("quote", "text"),
    [
        ("max 5 more", '{"max": 7, "5": "more"}'),
        ("The limit is 128", "~~The limit is 128~~"),
        ("a Vec is returned", "a Vec<T> is returned"),
    ],
)
def test_markup_hides_no_word_and_shows_no_struck_one(quote, text):
    assert not search(quote, text, "text").found


def test_a_large_page_is_read_like_a_small_one():
    page = "<p><b>Other</b> words   fill this page.</p>\n" * 9000 + f"<p>{QUOTE}</p>"
    assert search(f"this page. {QUOTE}", page).flaws == {}
    assert "[-28-]{+128+}" in search(WRONG, page).closest


BOOK = pdf(
    [
        "Handbook 1",
        FILLER,
        "An e\xaecient way is shown in the exam-",
        "ple of a non-",
        "zero size, 128 in all, by Fran\xcbcois.",
        "As shown [12, 3] before \\(Lee et al., 2010\\), it works.",
        [(10, "It takes 10"), (7, "6"), (10, " steps.")],
        [(10, "Marks"), (7, "1"), (10, " are left out, and this sentence runs")],
        [(8, "1The footnote in small type.")],
    ],
    ["Handbook 2", "over to the next page.", "More words follow."],
)


@pytest.mark.parametrize(
    ("quote", "is_found"),
    [
        ("the example of a non-zero size", True),
        ("the exam- ple of a non-zero size", True),
        ("An eficient way", True),
        ("by François", True),
        ("Marks are left out", True),
        ("this sentence runs over to the next page", True),
        ("The footnote in small type", True),
        ("As shown before, it works", True),
        ("It takes 10^6 steps", True),
        ("It takes 106 steps", False),
        ("It takes 10 steps", False),
        ("shown in the exam", False),
        ("zero size", False),
        ("size, 1 28 in all", False),
        ("this sentence runs to the next page", False),
    ],
)
def test_pdf(quote, is_found):
    result = search(quote, BOOK, "pdf")
    assert (result.found, result.doubt) == (is_found, "")


def test_a_pdf_with_no_text_or_a_damaged_one_proves_nothing():
    assert "may be a scan" in search(QUOTE, pdf([], []), "pdf").doubt
    with pytest.raises(SourceError, match="damaged"):
        search(QUOTE, BOOK[:100], "pdf")


WORDS = st.lists(st.text("abcé01", min_size=1, max_size=4), min_size=3, max_size=12)
WRAPPERS = st.sampled_from(["{} ", "{}\n", "<b>{}</b> ", "<a>{}</a>&nbsp;", "<p>{}</p>", "{}<br>"])


@given(WORDS, st.data())
def test_a_quote_is_found_exactly_when_its_words_are_a_run_of_the_pages(words, data):
    markup = "".join(data.draw(WRAPPERS).format(word) for word in words)
    start = data.draw(st.integers(0, len(words) - 2))
    quoted = words[start : data.draw(st.integers(start + 2, len(words)))]
    assert search(" ".join(quoted), markup).found
    quoted[data.draw(st.integers(0, len(quoted) - 1))] = data.draw(WORDS)[0]
    is_a_run = f" {' '.join(quoted)} " in f" {' '.join(words)} "
    assert search(" ".join(quoted), markup).found == is_a_run


@given(st.text("ab1 \n.,-–'’\"`*_<>&[]()^²é…\\|"))
def test_text_is_found_in_a_page_that_shows_it(text):
    assume(any(character in "ab1é" for character in text))
    assert in_html(text, html.escape(text)).found


@given(st.text(), st.text(), st.sampled_from(["html", "text"]))
def test_any_quote_and_page_give_a_verdict(quote, text, format):
    result = search(quote, text, format)
    assert not (result.found and (result.doubt or result.closest))
    assert 0 <= result.similarity <= 1


@given(*[st.text("ab1 .,-'^_", min_size=1)] * 3)
def test_the_closest_passage_always_shows_a_difference(before, quote, after):
    closest = in_html(quote, before + quote + after).closest
    assert not closest or "[-" in closest or "{+" in closest
