"""Quotes that are in the page and still mislead, and editorial brackets."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from verify.samples import FILLER, in_html, pdf, search

DISTANT = {"distant-parts": ""}


@pytest.mark.parametrize(
    ("quote", "markup", "word"),
    [
        ("A cache MUST ... store it", "A cache MUST NOT store it.", "NOT"),
        (
            "The client is […] safe to share",
            "The client is, in short, never safe to share",
            "never",
        ),
        ("The client is … safe to share", "The client is not, however, safe to share", "not"),
        ("The client ... share its pool", "The client doesn’t share its pool", "doesn’t"),
        ("... safe to share the client", "It is not safe to share the client", "not"),
        ("Clients of the pool MUST ...", "Clients of the pool MUST NOT retry", "NOT"),
        ("Der Pool ist ... sicher", "Der Pool ist nicht sicher und wird geteilt", "nicht"),
        ("Le cache ... partagé", "Le cache n’est pas partagé dans les tests", "n"),
        ("El cliente ... es seguro", "El cliente no es seguro con los hilos", "no"),
        ("Клиент ... хранит ответ", "Клиент не хранит ответ", "не"),
        ("这个客户端……是线程安全的", "这个客户端不是线程安全的。", "不"),
        ("この接続は再利用でき…", "この接続は再利用できません。", "ません"),
        ("이 연결은 안전하지 ...", "이 연결은 안전하지 않습니다.", "않습니다"),
    ],
)
def test_a_cut_that_hides_a_negation(quote, markup, word):
    assert search(quote, markup).flaws == {"hidden-negation": word}


@pytest.mark.parametrize(
    ("quote", "markup"),
    [
        ("The pool ... is very fast", "The pool, which is not shared, is very fast."),
        ("It is fast. ... It is small", "It is fast. It does not block. It is small."),
        ("It is ... fast but small", "It is not only fast but small."),
        ("It is fast. ... It is small", "It is fast.</p><h2>Size</h2><p>It is small."),
        (
            "It has pools ... and retries",
            "It has pools<ul><li>and caches<li>and logs<li>and retries",
        ),
        ("A cache MUST ... store it", "A cache MUST NOT store it. A cache MUST always store it."),
        ("the pool is very fast", "It does not block, and the pool is very fast."),
        ("The pool is very fast", "The pool is very fast. If it is full, it waits."),
        ("the pool is very fast", "We asked whether or not the pool is very fast."),
        ("safe by default", "It is not fast but safe by default."),
        ("max_idle = 128", "Set max_idle = 128."),
    ],
)
def test_fair_quotes_have_no_flaw(quote, markup):
    result = in_html(quote, markup)
    assert (result.found, result.flaws) == (True, {})


def test_a_word_negates_only_in_its_own_language():
    page = "O cliente guarda os dados no servidor da empresa em uma hora."
    assert search("servidor da empresa em uma hora", page).flaws == {}


@pytest.mark.parametrize(
    ("format", "page"),
    [
        ("html", f"<p>The pool is fast.</p><p>{FILLER}</p><p>Old clients are broken.</p>"),
        ("html", f"The pool is fast.<br><br>{FILLER}<br> <br>Old clients are broken."),
        ("html", f"<pre>The pool is fast.\n\n{FILLER}\n\nOld clients are broken.</pre>"),
        ("text", f"    The pool is fast.\n\n    {FILLER}\n\n    Old clients are broken.\n\f"),
        ("html", f"The pool is fast. {FILLER * 12} Old clients are broken."),
        ("text", f"The pool is fast.\r\n\r\n{FILLER}\r\n\r\nOld clients are broken."),
        (
            "pdf",
            pdf(["The pool is fast.", FILLER, "So it ends.", FILLER + "Old clients are broken."]),
        ),
    ],
)
def test_parts_from_beyond_the_next_paragraph(format, page):
    assert search("The pool is ... broken", page, format).flaws == DISTANT


@pytest.mark.parametrize(
    ("quote", "markup", "flaws"),
    [
        ("safe to share it", "It is <b>not</b> safe to share it.", {"after-negation": "not"}),
        ("the pool leaks", "It is not true that the pool leaks.", {"after-negation": "not"}),
        ("A cache MUST", "A cache MUST NOT store it.", {"before-negation": "NOT"}),
        ("It is safe.", "It is safe, unless it is shared.", {"before-condition": "unless"}),
        ("It is safe", "It is safe (but only if locked).", {"before-condition": "but only if"}),
        ("idle connections", "It keeps idle connections.", {"too-short": ""}),
        ("[The old pool] leaks", "It leaks.", {"too-short": ""}),
    ],
)
def test_clipped_quotes(quote, markup, flaws):
    assert in_html(quote, markup).flaws == flaws


@pytest.mark.parametrize(
    ("quote", "markup"),
    [
        ("[The pool] keeps 128 connections", "It keeps 128 connections"),
        ("It [the pool] keeps 128 connections", "It keeps 128 connections"),
        ("we saw that [the pool's] size grew", "we saw that its size grew"),
        ("closed after an [sic] minute [emphasis added]", "closed after an minute"),
        ("we saw that [Acme] keeps them open", "we saw that the company keeps them open"),
        ("[Amazon SQS] keeps them open", "The managed service keeps them open"),
        ("and so [the author] keeps them open", "and so Smith keeps them open"),
        ("and so [Ann Smith] keeps them open", "and so Smith keeps them open"),
        ("the pool [was running] all day", "the pool runs all day"),
        ("we saw that [the pool is] kept open", "we saw that it's kept open"),
        ("we saw that [all the pools] grew", "we saw that they all grew"),
        ("they are kept open [emphasis added]", "they are kept open only briefly"),
        ("the pool keep[s] its size", "the pool keeping its size"),
        ("and then [t]he pool grows", "and then The pool grows"),
        ("it [does not] keep them open", "it doesn't keep them open"),
        (
            "see [RFC9110, 4] as [the spec] says so [1]",
            "see [RFC9110, 4] as it says so<sup>[1]</sup>",
        ),
    ],
)
def test_editorial_brackets_are_forgiven(quote, markup):
    result = in_html(quote, markup)
    assert (result.found, result.flaws) == (True, {})


@pytest.mark.parametrize(
    ("quote", "markup"),
    [
        ("it is [not] safe to share", "it is safe to share"),
        ("it is [quite] safe to share", "it is not safe to share"),
        ("[It is] safe to share it", "It is not safe to share it"),
        ("[Not] all of them are safe", "All of them are safe"),
        ("it is [un]safe to share", "it is safe to share"),
        ("you can[not] share it", "you can share it"),
        ("you can[s] share it", "you cannot share it"),
        ("it keeps [128] open connections", "it keeps 28 open connections"),
        ("it keeps [many] open connections", "it keeps 2 open connections"),
        ("[Many] open connections are kept", "2 open connections are kept"),
        ("the limit is set to [128]", "the limit is set to 28"),
        ("it is [sic] safe to share", "it is said by some of its users to be safe to share"),
        ("deliver each message [exactly] once", "deliver each message at least once"),
        ("they are kept for [at least] 14 days", "they are kept for up to 14 days"),
        ("they are kept for [over] 14 days", "they are kept for 14 days"),
        ("a client [must] retry the call", "a client may retry the call"),
        ("a client [will] retry the call", "a client may retry the call"),
        ("[All] clients retry the call", "Some clients retry the call"),
        ("the messages are kept [forever]", "the messages are kept briefly"),
        ("pass [verbose] to the tool", "pass [quiet] to the tool"),
        ("it returns a[j] to the caller", "it returns a[i] to the caller"),
    ],
)
def test_brackets_that_change_the_meaning_are_not(quote, markup):
    result = in_html(quote, markup)
    assert not result.found
    assert "[-" in result.closest or "{+" in result.closest


def test_the_passage_marks_each_part():
    page = "<p>Before.</p><p>So the pool is small and fast, we hear.</p><p>After.</p>"
    passage = search("the pool is ... fast", page).passage
    assert passage == ["So ", "the pool is", " small and ", "fast", ", we hear."]


@given(st.lists(st.sampled_from(["not", "red", "old", "big"]), max_size=6))
def test_a_cut_inside_a_clause_is_flawed_exactly_when_it_has_not(words):
    result = in_html("The pool is ... safe today", f"The pool is {' '.join(words)} safe today.")
    assert result.found
    assert ("hidden-negation" in result.flaws) == ("not" in words)


@pytest.mark.parametrize(
    ("quote", "word"),
    [
        ("Kafka is the [fastest] queue we tried", "slowest"),
        ("Kafka is [the fastest] queue we tried", "the slowest"),
        ("[Redis] is the slowest queue", "Kafka"),
        ("the slowest queue we [built]", "tried"),
    ],
)
def test_brackets_that_replace_another_word_leave_the_quote_unverified(quote, word):
    result = in_html(quote, "Kafka is the slowest queue we tried.")
    assert not result.found
    assert result.doubt.startswith(f"it has `{word}` where the quote has `[")


def test_brackets_are_judged_in_the_pages_language():
    page = "Wir wissen, dass er nicht wächst und 14 Tage da ist."
    assert search("dass [der Pool] nicht wächst", page).found
    assert not search("wächst und [mindestens] 14 Tage da ist", page).found
