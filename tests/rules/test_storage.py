from support.harness import case, cases, check_tree_case

S = ".research/sections"


def pair(folder):
    return [f"{folder}/research.md", f"{folder}/sources.md"]


def renamed(name, right, *faults):
    """A section that one move mends. Each fault is `rule and fix: words`."""
    violations = [f"{S}/{name} | {fault}: expected {S}/{right}/" for fault in faults]
    return case(name, pair(f"{S}/{name}"), *violations, fixed=pair(f"{S}/{right}"))


def stray(folder, right, fix):
    return case(folder, pair(folder), f"{folder} | R1 {fix}: expected {right}/", fixed=pair(right))


RIGHT_NAMES = [
    "01-2-core-concepts", "10-3-advanced-patterns", "02-3-data-models", "00-0-preface", "100-10-x",
    "01-2-3-body-problem", "01-1-what-is-react", "01-1-setup-installation", "01-1-c-programming",
    "01-1-multiple-spaces", "01-1-http-2-basics", "01-1-best-practices", "12-1-a",
]  # fmt: skip


@cases(
    *(case(name, pair(f"{S}/{name}")) for name in RIGHT_NAMES),
    case("init", [".research/init/summary.md", ".research/init/sources.md"]),
    case("deep root", pair(f"books/one/{S}/01-1-a")),
    case(
        "litter",
        [
            *pair(f"{S}/01-1-a"),
            *(f"{S}/01-1-a/{name}" for name in (".DS_Store", ".research.md.swp", "research.md~")),
            *(f".research/{name}" for name in (".gitignore", "Thumbs.db", "sections/.gitkeep")),
        ],
    ),
    case("spec-kit", ["specs/001-login/research.md", "specs/001-login/plan.md"]),
    case("dates", [*pair("blog/2024-01-15-trip"), *pair("research/sections/2024-01-15")]),
    case("one file outside sections/", ["book/01-2-intro/research.md"]),
    case("another init", ["src/init/summary.md", "lib/init/sources.md"]),
    case("a nested chapter folder", ["book/chapter-1/research.md"]),
)
def test_right_paths_and_look_alikes(given, violations, fixed):
    check_tree_case(given, violations, fixed)


@cases(
    stray("research/sections/01-2-core-concepts", f"{S}/01-2-core-concepts", "safe"),
    stray("pkg/research/sections/01-2-x", f"pkg/{S}/01-2-x", "safe"),
    stray("Research/sections/1-2-x", f"{S}/01-2-x", "safe"),
    stray(".research/01-2-x", f"{S}/01-2-x", "safe"),
    stray("docs/01-2-x", f"{S}/01-2-x", "unsafe"),
    stray("docs/research/sections/01-2-x", f"{S}/01-2-x", "unsafe"),
    stray("cache/sections/01-2-x", f"{S}/01-2-x", "unsafe"),
    stray("notes/01-2-x", f"{S}/01-2-x", "unsafe"),
    case(
        "one file in a sections/",
        ["notes/sections/01-2-x/sources.md"],
        f"notes/sections/01-2-x | R1 unsafe: expected {S}/01-2-x/",
        fixed=[f"{S}/01-2-x/sources.md"],
    ),
    case(
        "everything at once",
        ["research/sections/1_02_Core Concepts/summary.md"],
        f"research/sections/1_02_Core Concepts | R1 safe: expected {S}/01-2-core-concepts/",
        fixed=[f"{S}/01-2-core-concepts/research.md"],
    ),
    case(
        "init without the dot",
        ["research/init/research.md"],
        "research/init | R1 safe: expected .research/init/",
        fixed=[".research/init/summary.md"],
    ),
    case(
        "init elsewhere",
        ["notes/init/summary.md", "notes/init/sources.md"],
        "notes/init | R1 unsafe: expected .research/init/",
        fixed=[".research/init/summary.md", ".research/init/sources.md"],
    ),
    case(
        "case",
        [*pair(".research/Sections/1-2-x"), *pair(".research/02-1-y")],
        f".research/02-1-y | R1 safe: expected {S}/02-1-y/",
        f".research/Sections | R1 safe: expected {S}/",
        fixed=[*pair(f"{S}/01-2-x"), *pair(f"{S}/02-1-y")],
    ),
    case(
        "root's case",
        pair(".Research/sections/01-2-x"),
        ".Research | R1 safe: expected .research/",
        fixed=pair(f"{S}/01-2-x"),
    ),
    case(
        "root inside a chapter",
        pair(f"chapter-1/{S}/01-2-x"),
        "chapter-1/.research | R1 unsafe: not nested by chapter: expected .research/",
        fixed=pair(f"{S}/01-2-x"),
    ),
    case(
        "chapter inside the root",
        pair(".research/chapter-1/2-x"),
        f".research/chapter-1 | R1 unsafe: expected {S}/01-2-x/",
        fixed=pair(f"{S}/01-2-x"),
    ),
    case(
        "top-level chapter",
        ["chapter-1/research.md"],
        f"chapter-1/research.md | R1: expected {S}/<chapter>-<section>-<slug>/research.md",
    ),
    case(
        "top-level chapter with a section",
        ["chapter-1/2-x/research.md", "chapter-1/2-x/text.md"],
        f"chapter-1/2-x/research.md | R1 unsafe: expected {S}/01-2-x/research.md",
        fixed=[f"{S}/01-2-x/research.md", "chapter-1/2-x/text.md"],
    ),
    case(
        "something else in the root",
        [*pair(f"{S}/01-1-a"), ".research/notes.md"],
        ".research/notes.md | R1: holds only two folders",
    ),
    case(
        "the user's own folder",
        [".research/ideas.md", ".research/papers/a.md"],
        '.research | R1 warning: add "/.research/" to the `exclude` setting',
    ),
    case(
        "the right name is taken",
        [*pair(f"{S}/01-2-x"), *pair("research/sections/1-2-x")],
        f"research/sections/1-2-x | R1: expected {S}/01-2-x/",
    ),
    case(
        "the numbers are taken",
        [*pair(f"{S}/01-2-x"), *pair("research/01-2-y")],
        "research/01-2-y | R1: expected",
    ),
    case(
        "two want one name",
        [*pair("docs/01-2-x"), *pair("research/01-2-x")],
        "docs/01-2-x | R1: expected",
        "research/01-2-x | R1: expected",
    ),
)
def test_root(given, violations, fixed):
    check_tree_case(given, violations, fixed)


@cases(
    renamed("01_2_core-concepts", "01-2-core-concepts", "R2 safe"),
    renamed("01.2-x", "01-2-x", "R2 safe"),
    renamed("ch01/s2/core-concepts", "01-2-core-concepts", "R2 safe"),
    renamed("part-one/01-2-x", "01-2-x", "R2 safe"),
    renamed("1-2-core-concepts", "01-2-core-concepts", "R3 safe"),
    renamed("010-3-advanced-patterns", "10-3-advanced-patterns", "R3 safe"),
    renamed("02-03-data-models", "02-3-data-models", "R4 safe"),
    renamed("01-005-x", "01-5-x", "R4 safe"),
    renamed("2024-01-15-notes", "2024-1-15-notes", "R4 unsafe"),
    renamed("01-00-x", "01-0-x", "R4 safe"),
    renamed("01-1-Core-Concepts", "01-1-core-concepts", "R5 safe"),
    renamed("01-1-what-is-react?", "01-1-what-is-react", "R5 safe"),
    renamed("01-1-setup-&-installation", "01-1-setup-installation", "R5 safe"),
    renamed("01-1-setup--installation", "01-1-setup-installation", "R5 safe"),
    renamed("01-1-c++-programming", "01-1-c-programming", "R5 safe"),
    renamed("01-1--multiple-spaces-", "01-1-multiple-spaces", "R5 safe"),
    renamed("01-1-http_2_basics", "01-1-http-2-basics", "R5 safe"),
    renamed("01-1-café", "01-1-caf", "R5 unsafe"),
    renamed("01-1-cafe\u0301", "01-1-caf", "R5 unsafe"),
    renamed("1_02_Core Concepts", "01-2-core-concepts", "R2 safe", "R3 safe", "R4 safe", "R5 safe"),
    case(
        "no slug left",
        pair(f"{S}/01-1-한국어"),
        f"{S}/01-1-한국어 | R5 unsafe: expected {S}/01-1-/",
        fixed=pair(f"{S}/01-1-"),
    ),
    case("the empty slug of a Korean title", pair(f"{S}/01-3-")),
    case(
        "another convention's sections",
        [".research/claims.md", f"{S}/03-pumps.md", f"{S}/03-valves.md"],
        ".research | R1 warning: If this folder is your own",
    ),
    case("two parts", pair(f"{S}/01-2"), f"{S}/01-2 | R2: <chapter>-<section>-<slug>"),
    case("no numbers", pair(f"{S}/intro"), f"{S}/intro | R2: such as 01-2-core-concepts"),
    case("other digits", pair(f"{S}/٠١-٢-x"), f"{S}/٠١-٢-x | R2: not a section's name"),
    case("loose file", [f"{S}/01-2-x.md"], f"{S}/01-2-x.md | R2: a file outside every section"),
    case(
        "same numbers",
        [*pair(f"{S}/01-2-a"), *pair(f"{S}/01-2-b")],
        f"{S}/01-2-b | R2: two folders for chapter 01, section 2, 01-2-a/ and 01-2-b/",
    ),
    case(
        "same name once mended",
        [*pair(f"{S}/01-2-a"), *pair(f"{S}/1-2-a")],
        f"{S}/1-2-a | R2: 01-2-a/ and 1-2-a/",
        f"{S}/1-2-a | R3: chapter 1 must be written 01",
    ),
)
def test_section_names(given, violations, fixed):
    check_tree_case(given, violations, fixed)


A = f"{S}/04-2-routing"
INIT = ".research/init"


def twin(name, right, other):
    return case(
        name,
        [f"{A}/{name}", f"{A}/{other}"],
        f"{A}/{name} | R6 safe: expected {A}/{right}",
        fixed=[f"{A}/{right}", f"{A}/{other}"],
    )


@cases(
    twin("summary.md", "research.md", "sources.md"),
    twin("Research.MD", "research.md", "sources.md"),
    twin("sources.txt", "sources.md", "research.md"),
    case("missing", [f"{A}/research.md"], f"{A} | R6: missing sources.md"),
    *(
        case(f"extra {name}", [*pair(A), f"{A}/{name}"], f"{A}/{name} | R6: unexpected file")
        for name in ("summary.md", "index.md", "notes.md", "README.md", "research.txt")
    ),
    case("folder", [*pair(A), f"{A}/img/a.png"], f"{A}/img | R6: unexpected folder"),
    case(
        "two candidates",
        [f"{A}/research.txt", f"{A}/summary.md", f"{A}/sources.md"],
        f"{A}/research.txt | R6: expected {A}/research.md",
        f"{A}/summary.md | R6: expected {A}/research.md",
    ),
    case(
        "init's research.md",
        pair(INIT),
        f"{INIT}/research.md | R7 safe: expected {INIT}/summary.md",
        fixed=[f"{INIT}/summary.md", f"{INIT}/sources.md"],
    ),
    case("init's missing file", [f"{INIT}/summary.md"], f"{INIT} | R7: missing sources.md"),
    case(
        "a section in init",
        [f"{INIT}/summary.md", f"{INIT}/sources.md", f"{INIT}/00-0-init/research.md"],
        f"{INIT}/00-0-init | R7: unexpected folder",
    ),
)
def test_files(given, violations, fixed):
    check_tree_case(given, violations, fixed)
