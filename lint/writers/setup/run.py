"""Looks at a repository, and plans all of its set-up."""

from research_lint.lint.config.request import Request
from research_lint.lint.core.errors import UsageError
from research_lint.lint.core.messages import some_of
from research_lint.lint.project import git
from research_lint.lint.project.discovery import Projects
from research_lint.lint.project.project import is_repository
from research_lint.lint.writers.setup import pre_commit, settings
from research_lint.lint.writers.setup.agents import add_agents
from research_lint.lint.writers.setup.formatters import exclude_research
from research_lint.lint.writers.setup.merge_driver import add_merge_driver
from research_lint.lint.writers.setup.origin import find_origin
from research_lint.lint.writers.setup.plan import Plan
from research_lint.lint.writers.setup.research import find_research
from research_lint.lint.writers.setup.workflow import add_workflow


def plan_setup(request: Request, command: str, *, github: bool, agents: list[str]) -> Plan:
    """`command` is the absolute path of the running research-lint."""
    project = Projects(request).locate(".")[0].project
    if not is_repository(project.root):
        raise UsageError("init needs a git repository: run `git init` first")
    request = request._replace(cwd=project.root)
    plan, origin, research = Plan(project), find_origin(), find_research(request)
    if is_new := not pre_commit.has_our_hook(plan):
        pre_commit.add_our_hook(plan, origin)
    settings.add_research(plan, research)
    # Once the gate stands, violations are new. A teammate's `init` must not hide them.
    if is_new or settings.settings_file(plan) in plan.files:
        settings.add_baseline(plan, request)
    exclude_research(plan, research.kinds)
    add_merge_driver(plan, command)
    if github:
        add_workflow(plan, origin)
    add_agents(plan, agents)
    names = "".join(f"{path}\0" for path in plan.files).encode()
    # git also refuses to answer for a path behind a symlink, which then isn't committed here.
    answer = git.run(plan.root, "check-ignore", "-z", "--stdin", stdin=names, ok=(0, 1, 128))
    if ignored := some_of(git.records(answer)):
        plan.remarks.append(f"git ignores {ignored}: commit with `git add --force`.")
    return plan
