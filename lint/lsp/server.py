"""Which of the protocol's messages the server answers, and with what."""

from functools import partial

from lsprotocol import types
from pygls.capabilities import get_capability
from pygls.lsp.server import LanguageServer

from research_lint.lint import __version__
from research_lint.lint.config.settings import SETTINGS_FILES
from research_lint.lint.core.convention import Registry
from research_lint.lint.lsp.actions import FIX_ALL, QUICK_FIX, code_actions
from research_lint.lint.lsp.analysis import NAME
from research_lint.lint.lsp.checks import Checks

_SURROUNDINGS_CHANGED = (
    types.TEXT_DOCUMENT_DID_SAVE,
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES,
    types.WORKSPACE_DID_CHANGE_CONFIGURATION,
)


def create_server(registry: Registry) -> LanguageServer:
    # Whole texts, since pygls puts a partial change on the wrong line after U+2028 or a form feed.
    server = LanguageServer(NAME, __version__, types.TextDocumentSyncKind.Full)
    checks = Checks(server, registry)
    # A verdict may rest on any other note, such as one that a link leads to.
    watched = (*SETTINGS_FILES, "*.md", "*.markdown", *(f"{name}/**" for name in registry.folders))
    _follow_changes(server, checks, watched)
    _answer_requests(server, checks)
    return server


def _follow_changes(server: LanguageServer, checks: Checks, watched: tuple[str, ...]) -> None:
    @server.feature(types.INITIALIZED)
    def watch_files(_: types.InitializedParams) -> None:
        if _client_has(server, "workspace.did_change_watched_files.dynamic_registration"):
            options = types.DidChangeWatchedFilesRegistrationOptions(
                [types.FileSystemWatcher(f"**/{pattern}") for pattern in watched]
            )
            watch = types.Registration(NAME, types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            server.client_register_capability(types.RegistrationParams([watch]))

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        checks.start(params.text_document.uri, after_pause=False)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        checks.start(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        checks.close(params.text_document.uri)

    for method in _SURROUNDINGS_CHANGED:
        server.feature(method)(lambda _: checks.start_all())


def _answer_requests(server: LanguageServer, checks: Checks) -> None:
    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([QUICK_FIX, FIX_ALL]))
    async def actions(params: types.CodeActionParams) -> list[types.CodeAction]:
        uri = params.text_document.uri
        analysis = await checks.current(uri)
        if analysis is None:
            return []
        document = server.workspace.get_text_document(uri)
        version = document.version
        pack = partial(_workspace_edit, server, uri, version)
        offered, failure = await checks.in_engine(partial(code_actions, analysis, params, pack))
        if failure:
            checks.complain(uri, failure)
        # Edits for an older text would land on the wrong words.
        return offered if document.version == version else []

    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    async def definition(params: types.DefinitionParams) -> types.Location | None:
        analysis = await checks.current(params.text_document.uri)
        place = analysis.definition(params.position) if analysis else None
        return types.Location(params.text_document.uri, place) if place else None


def _workspace_edit(
    server: LanguageServer, uri: str, version: int | None, edits: list[types.TextEdit]
) -> types.WorkspaceEdit:
    """With the version where the client takes one, so that it refuses an edit that is stale."""
    if not _client_has(server, "workspace.workspace_edit.document_changes"):
        return types.WorkspaceEdit(changes={uri: edits})
    document = types.OptionalVersionedTextDocumentIdentifier(uri, version)
    return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(document, edits)])


def _client_has(server: LanguageServer, capability: str) -> bool:
    return bool(get_capability(server.client_capabilities, capability))
