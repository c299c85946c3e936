"""The HTML report's style sheet. A standing's class sets `--tone`, and `--wash` follows it."""

STYLE = """
:root {
  color-scheme: light dark;
  --page: #f7f7f4; --card: #fff; --ink: #1d2125; --soft: #5a626b; --line: #e0e1dc;
  --link: #1c5bb8; --marker: #fdf0b4;
  --good: #17703f; --unknown: #56667c; --warn: #8f5700; --bad: #b3261e; --tone: var(--soft);
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #131619; --card: #1c2024; --ink: #e7e9eb; --soft: #9ba5af; --line: #30363d;
    --link: #86b6ff; --marker: #51451a;
    --good: #62cf91; --unknown: #a2b3ca; --warn: #eab658; --bad: #ff9187;
  }
}
* { box-sizing: border-box; --wash: color-mix(in srgb, var(--tone) 12%, var(--card)); }
.supported, .found { --tone: var(--good); }
.unchecked, .unverified { --tone: var(--unknown); }
.weak, .number { --tone: var(--warn); }
.disputed, .not_found { --tone: var(--bad); }
.cited { --tone: var(--soft); }

body {
  margin: 0; background: var(--page); color: var(--ink);
  font: 16px/1.5 system-ui, sans-serif; overflow-wrap: anywhere;
}
main { max-width: 56rem; margin: auto; padding: 2.25rem clamp(.9rem, 4vw, 2rem); }
article + article { margin-top: 4rem; padding-top: 3rem; border-top: 2px solid var(--line); }
h1 { margin: 0; font-size: 2rem; line-height: 1.2; letter-spacing: -.02em; }
h2 { margin: 2.25rem 0 .75rem; font-size: 1.2rem; letter-spacing: -.01em; }
h3 { margin: .5rem 0 0; font-size: 1.08rem; line-height: 1.35; }
p, ul, dl, dd, figure, blockquote { margin: 0; padding: 0; list-style: none; }
a { color: var(--link); text-decoration: none; }
a:hover { text-decoration: underline; }
code { font: .88em ui-monospace, monospace; }
h2 code { margin-left: .3rem; font-size: .8rem; color: var(--soft); }
small, footer, dt, .key, .facts, figcaption { font-size: .84rem; color: var(--soft); }
footer { margin-top: 3rem; }
nav { margin-bottom: 3rem; }
nav li { display: grid; grid-template-columns: 2fr 1fr; gap: 1rem; align-items: center; }
nav .bar { margin: 0; }

.eyebrow {
  font-size: .72rem; font-weight: 600; letter-spacing: .08em; text-transform: uppercase;
  color: var(--soft);
}
.query { margin: .3rem 0 0; font-size: 1.1rem; color: var(--soft); }
.facts, .key { display: flex; flex-wrap: wrap; gap: .3rem .9rem; align-items: center; }
header .facts { margin-top: .8rem; }
.pill {
  padding: .1rem .6rem; border-radius: 1rem; font-size: .78rem; font-weight: 600;
  color: var(--tone); background: var(--wash);
}
.bar { display: flex; gap: 3px; height: .5rem; margin: 1.4rem 0 .8rem; }
.bar i { border-radius: 4px; background: var(--tone); }
.counts { display: grid; grid-template-columns: repeat(4, 1fr); gap: .6rem 1.2rem; }
.counts li { font-weight: 600; color: var(--tone); }
.counts .none { --tone: var(--soft); font-weight: 400; }
.counts b { font-size: 1.5rem; font-weight: inherit; }
.counts small { display: block; font-weight: 400; line-height: 1.35; }
.notice {
  margin-top: 1rem; padding: .55rem .9rem; border-radius: 8px; font-size: .9rem;
  background: var(--wash);
}

.grid, .card { border: 1px solid var(--line); border-radius: 10px; background: var(--card); }
.grid { margin-bottom: .7rem; overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: .92rem; }
th, td { padding: .42rem .8rem; }
tbody tr { border-top: 1px solid var(--line); }
tr > :first-child { min-width: 23rem; text-align: left; }
tr > :not(:first-child) {
  width: 2.5rem; min-width: 2rem; padding-inline: 0; border-left: 1px solid var(--line);
  text-align: center; white-space: nowrap;
}
thead a { color: var(--ink); }
thead th + th a { font-size: .8rem; color: var(--soft); }
tbody th a { display: flex; gap: .2rem .7rem; align-items: baseline; font-weight: 400; }
tbody th a, tbody th a:hover { color: inherit; text-decoration: none; }
tbody tr:hover { background: var(--page); }
tbody .pill { flex: 0 0 5.7rem; padding-inline: 0; text-align: center; }
.mark {
  display: inline-block; width: 1.3rem; border-radius: 50%; font-size: .75rem; line-height: 1.3rem;
  text-align: center; color: var(--tone); background: var(--wash);
}
.key .mark, figcaption .mark { margin-right: .4rem; }
.grid .key { padding: .5rem .8rem; }

.card { margin-bottom: .8rem; padding: 1rem 1.15rem; scroll-margin: 1rem; }
.card:target, li:target { outline: 2px solid var(--link); outline-offset: 1px; }
.reasons { margin-top: .2rem; font-size: .92rem; color: var(--tone); }
figure { margin: .8rem 0; padding-left: .9rem; border-left: 3px solid var(--line); }
blockquote { font: 1.03rem/1.5 Charter, Georgia, serif; }
figcaption { margin-top: .3rem; }
.passage {
  margin-top: .5rem; padding: .55rem .75rem; border-radius: 6px; font-size: .88rem;
  color: var(--soft); background: var(--page);
}
mark { border-radius: 3px; color: var(--ink); background: var(--marker); }
mark.number {
  padding: 0 .1em; color: var(--tone); background: var(--wash);
  text-decoration: underline wavy; text-underline-offset: .2em;
}
del { color: var(--bad); }
del + ins { margin-left: .3em; }
ins { color: var(--good); font-weight: 600; }
dl { display: grid; grid-template-columns: 4.2rem 1fr; gap: .25rem .5rem; align-items: baseline; }
dl { margin-top: .7rem; font-size: .9rem; }
.chip { display: inline-block; margin-right: .9rem; }
.sides { display: grid; grid-template-columns: 1fr 1fr; gap: .3rem 1.5rem; }
.sides figure { margin-top: .4rem; }
.sources li { display: grid; grid-template-columns: 2.6rem 1fr; padding: .15rem .4rem; }
.sources { font-size: .9rem; }
.sources small { margin: 0 .6rem; }

@media (max-width: 40rem) {
  .counts { grid-template-columns: 1fr 1fr; }
  .sides { grid-template-columns: 1fr; }
  tr > :first-child { position: sticky; left: 0; min-width: 10.5rem; background: var(--card); }
  tbody th a { flex-direction: column; }
  tbody .pill { flex: none; padding-inline: .6rem; }
}
@media print {
  .card, tr { break-inside: avoid; }
  * { print-color-adjust: exact; }
}
"""
