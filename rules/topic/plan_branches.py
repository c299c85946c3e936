"""A topic's `_plan.md` ranks every branch file, and none that doesn't exist.

The plan is what people read, so a branch file that it leaves out is lost to them. A `--deep` file
may be linked from its branch's entry. For a branch that graduated into a folder, one link to the
folder or into it is enough.

P1 to P3 skip a plan whose `status` is `in-progress`. A topic is a folder in `.craft/research/`, or
any folder whose `_plan.md` has `query` and `stale_after`, `total_sources` or
`insufficient_evidence_findings` in its frontmatter.

Fix: none.

Bad:

```markdown
### 2. [Freshness](02-expiry.md) [confidence: 0.8]
```

Good:

```markdown
### 2. [Freshness](02-freshness.md) [confidence: 0.8]
```
"""

from collections.abc import Iterator

from research_lint.lint.conventions.topic.contents import UNREAD, family, is_sub_branch
from research_lint.lint.conventions.topic.plan import Plan
from research_lint.lint.core.messages import shown
from research_lint.lint.core.paths import composed
from research_lint.lint.core.rule import Problem


def check(plan: Plan) -> Iterator[Problem]:
    if not plan.is_finished:
        return
    left_out = _left_out(plan)
    by_number = {_number(path): path for path in reversed(left_out)}
    for target in (target for rank in plan.ranks for target in rank.targets):
        if plan.exists(target):
            continue
        message = f"the plan ranks {shown(target.path, 200)}, which doesn't exist"
        # A renamed file is one cause, and gets one violation.
        if renamed := by_number.pop(_number(target.path), None):
            del left_out[renamed]
            message += f": did you mean {shown(renamed, 200)}?"
        yield Problem(target.span, message, about=target.path)
    at = plan.ranking.heading.span if plan.ranking else plan.document.line_at(0)
    for path in left_out:
        message = (
            f"the plan leaves out {shown(path, 200)}: expected a heading that links to it, under"
            " `## Ranked Branches`"
        )
        yield Problem(at, message, about=path)


def _number(path: str) -> tuple[str, bool]:
    return path.partition("-")[0], "--deep" in path


def _left_out(plan: Plan) -> dict[str, None]:
    """The branch files that no entry ranks. A folder is represented by one of its files."""
    everywhere = {target.path for target in plan.targets(*plan.document.body)}
    ranked = set() if plan.ranks else everywhere
    for rank in plan.ranks:
        own = {family(target.path) for target in rank.targets}
        ranked.update(target.path for target in rank.mentions if family(target.path) in own)
    folders = {path.partition("/")[0] for path in (everywhere if not plan.ranks else ranked)}
    left_out: dict[str, None] = {}
    for path in sorted(plan.branches, key=is_sub_branch):
        top = composed(path).partition("/")[0]
        is_optional = plan.branches[path] is UNREAD or ("/" in path and not top[0].isdigit())
        if top not in folders and not is_optional:
            left_out[path] = None
            folders.add(top)
    # An entry without a link ranks some branch, and only its words could tell which.
    unlinked = sum(not rank.targets for rank in plan.ranks)
    return left_out if len(left_out) > unlinked else {}
