"""The main path through pytest-lsp, whose client checks every message against the specification."""

import asyncio
import contextlib

import pytest
import pytest_lsp
from lsprotocol import types

from harness import coppice
from harness.buffer import offset_at
from harness.wait import TIMEOUT

TEXT = 'def total(items):\n    return len("🌳") + sum(items) - 1\n'


@pytest.fixture
async def client(project):
    client = pytest_lsp.make_test_lsp_client()
    await client.start_io(str(coppice()), "lsp", env=project.env, cwd=project.root)
    yield client
    with contextlib.suppress(ProcessLookupError):  # After a failure, stop() would wait for ever.
        client._server.kill()
    await client.stop()


async def until(condition):
    async with asyncio.timeout(TIMEOUT):
        while not condition():
            await asyncio.sleep(0.005)


@pytest.mark.parametrize("editor_name", ["neovim", "visual-studio-code"])
async def test_a_code_action_leads_to_an_accepted_hunk(project, model, client, editor_name):
    project.write("cart.py", TEXT)
    uri, text = project.uri("cart.py"), TEXT

    @client.feature(types.WORKSPACE_APPLY_EDIT)
    def apply_edit(params):
        nonlocal text
        changes = params.edit.document_changes
        [edit] = changes[0].edits if changes else params.edit.changes[uri]
        ends = (edit.range.start, edit.range.end)
        start, end = (offset_at(text, {"line": at.line, "character": at.character}) for at in ends)
        text = text[:start] + edit.new_text + text[end:]
        change = types.TextDocumentContentChangePartial(edit.range, edit.new_text)
        document = types.VersionedTextDocumentIdentifier(2, uri)
        client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        return types.ApplyWorkspaceEditResult(applied=True)

    async def act(title, diagnostic):
        context = types.CodeActionContext([diagnostic])
        params = types.CodeActionParams(
            types.TextDocumentIdentifier(uri), diagnostic.range, context
        )
        actions = await client.text_document_code_action_async(params)
        command = next(action for action in actions if title in action.title)
        await client.workspace_execute_command_async(
            types.ExecuteCommandParams(command.command, command.arguments)
        )

    capabilities = pytest_lsp.client_capabilities(editor_name)
    # lsprotocol reads any action that has a command as a bare Command, so those are asked for.
    capabilities.text_document.code_action.code_action_literal_support = None
    await client.initialize_session(types.InitializeParams(capabilities, root_uri=project.uri()))
    client.text_document_did_open(
        types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "python", 1, text))
    )
    fixed = TEXT.replace(" - 1", "")
    model.script(f"```python\n{fixed}```")
    place = types.Range(types.Position(1, 4), types.Position(1, 10))

    await act("Fix: off by one", types.Diagnostic(place, "off by one"))
    await until(lambda: client.diagnostics.get(uri))
    await act("Accept hunk", client.diagnostics[uri][0])
    await until(lambda: not client.diagnostics[uri])

    assert text == fixed and project.text("cart.py") == TEXT
    await client.shutdown_session()
