"""Asks the editor to report changes on disk, since it tells of nothing that it is not asked to watch."""

from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer

_METHOD = types.WORKSPACE_DID_CHANGE_WATCHED_FILES


class Watchers:
    """Every file is watched, because an include or an asset may have any ending."""

    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._can_watch_outside = False
        self._outside: set[str] = set()

    def watch_workspace(self) -> None:
        """Call this once, when the editor has been initialised."""
        workspace = self._server.client_capabilities.workspace
        abilities = workspace.did_change_watched_files if workspace else None
        if abilities and abilities.dynamic_registration:
            self._can_watch_outside = bool(abilities.relative_pattern_support)
            self._register("workspace", "**/*")

    def watch_outside(self, folders: set[str]) -> None:
        """Watch just these folders besides those of the workspace."""
        if not self._can_watch_outside:
            return
        uris = {Path(folder).as_uri() for folder in folders}
        for uri in sorted(self._outside - uris):
            params = types.UnregistrationParams([types.Unregistration(uri, _METHOD)])
            self._server.client_unregister_capability(params)
        for uri in sorted(uris - self._outside):
            self._register(uri, types.RelativePattern(uri, "*"))
        self._outside = uris

    def _register(self, name: str, pattern: str | types.RelativePattern) -> None:
        options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher(pattern)])
        registration = types.Registration(name, _METHOD, options)
        self._server.client_register_capability(types.RegistrationParams([registration]))
