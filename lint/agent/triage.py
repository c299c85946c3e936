"""Rules out files that no convention could recognise, before the rules and parsers load."""

from research_lint.lint.config.request import Request
from research_lint.lint.core.paths import base_name, is_markdown


def may_be_ours(request: Request, file: str) -> bool:
    conventions = request.registry.conventions
    if any(f"/{folder}/" in file.lower() for folder in request.registry.folders):
        return True
    if not is_markdown(file):
        return False
    if any(base_name(file) in convention.stray_names for convention in conventions):
        return True
    from research_lint.lint.engine.load import Loader
    from research_lint.lint.project.discovery import Projects

    scope, path = Projects(request).locate(file)
    try:
        data = scope.project.tree.read(path)
    except OSError:
        data = b""
    loader = Loader(scope.project)
    return bool(loader.candidates(loader.file(path), data))
