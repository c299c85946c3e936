"""Keeps each open file's diagnostics current, with one check for a burst of typing."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from research_lint.lint.config.request import Request
from research_lint.lint.core.convention import Registry
from research_lint.lint.core.errors import explain
from research_lint.lint.core.paths import is_inside, posix
from research_lint.lint.core.terminal import printable
from research_lint.lint.lsp.analysis import NAME, Analysis
from research_lint.lint.lsp.buffer import Buffer

_Result = TypeVar("_Result")

_PAUSE_SECONDS = 0.15


class Checks:
    def __init__(self, server: LanguageServer, registry: Registry) -> None:
        self._registry = registry
        self._server = server
        # Off the event loop, so that edits are taken in meanwhile. One thread, so that a check
        # that has gone stale is still waiting its turn, and can be dropped.
        self._engine = ThreadPoolExecutor(1)
        self._latest: dict[str, asyncio.Task[Analysis | None]] = {}
        self._failures: dict[str, str] = {}

    def start(self, uri: str, *, after_pause: bool = True) -> None:
        if uri in self._latest:
            self._latest[uri].cancel()
        delay = _PAUSE_SECONDS if after_pause else 0
        self._latest[uri] = asyncio.create_task(self._check(uri, delay))

    def start_all(self) -> None:
        for uri in list(self._latest):
            self.start(uri)

    def close(self, uri: str) -> None:
        if task := self._latest.pop(uri, None):
            task.cancel()
        self._failures.pop(uri, None)
        self._publish(uri, [], None)

    async def current(self, uri: str) -> Analysis | None:
        """Wait for the check that is due, and start none. None if the text changes meanwhile."""
        if uri not in self._latest:
            return None
        document = self._server.workspace.get_text_document(uri)
        version = document.version
        while (task := self._latest.get(uri)) and document.version == version:
            if task.done():
                return None if task.cancelled() else task.result()
            await asyncio.wait([task])
        return None

    async def in_engine(self, work: Callable[[], _Result]) -> _Result:
        return await asyncio.get_running_loop().run_in_executor(self._engine, work)

    def complain(self, uri: str, message: str) -> None:
        """Show `message`, unless it already stands for an open file."""
        if message not in self._failures.values():
            self._server.window_show_message(
                types.ShowMessageParams(types.MessageType.Error, f"{NAME}: {printable(message)}")
            )
        self._failures[uri] = message

    async def _check(self, uri: str, delay: float) -> Analysis | None:
        await asyncio.sleep(delay)
        workspace = self._server.workspace
        document = workspace.get_text_document(uri)
        text, version, analysis = document.source, document.version, None
        if path := to_fs_path(uri):
            file, codec = posix(path), workspace.position_codec
            try:
                request = Request(self._registry, self._workspace_folder(file))
                analysis = await self.in_engine(
                    lambda: Analysis(request, file, Buffer(text, codec))
                )
                self._failures.pop(uri, None)
            except Exception as error:
                error.add_note(f"on {file}")
                self.complain(uri, explain(error))
        self._publish(uri, analysis.diagnostics if analysis else [], version)
        return analysis

    def _workspace_folder(self, file: str) -> str:
        """It stands for the command line's current folder, which counts outside a repository."""
        workspace = self._server.workspace
        uris = [workspace.root_uri, *(folder.uri for folder in workspace.folders.values())]
        folders = [posix(path) for uri in uris if uri and (path := to_fs_path(uri))]
        holding = [folder for folder in folders if is_inside(file, folder)]
        return max(holding, key=len) if holding else posix(os.getcwd())

    def _publish(self, uri: str, diagnostics: list[types.Diagnostic], version: int | None) -> None:
        self._server.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(uri, diagnostics, version)
        )
