"""Neovim's own LSP client, with no plugin between it and the server's edits."""

import pytest

from harness import Hold, call
from harness.neovim import Neovim

STOCK = """
vim.opt.runtimepath:remove(vim.opt.runtimepath:get()[1])
vim.o.fixendofline = false
vim.api.nvim_create_autocmd('BufReadPost', { callback = function()
  vim.lsp.start({ name = 'coppice', cmd = { 'coppice', 'lsp' }, root_dir = vim.fn.getcwd() })
end })
_G.said = {}
vim.lsp.handlers['window/showMessage'] = function(_, params) table.insert(said, params.message) end
"""


def execute(nvim, name, *arguments):
    nvim.wait_for(lambda: nvim.lua("return #vim.lsp.get_clients({ bufnr = 0 })"), "the server")
    command = {"command": f"coppice.{name}", "arguments": list(arguments)}
    nvim.lua("vim.lsp.get_clients()[1]:request('workspace/executeCommand', ...)", command)


def wait_to_hear(nvim, words):
    nvim.wait_for(lambda: words in str(nvim.lua("return said")), words)


@pytest.mark.parametrize(
    "before, old, new, after",
    [
        ("a\nb\n", "b\n", "b\nc\n", "a\nb\nc\n"),
        ("a\r\nb\r\n", "b\n", "b\nc\n", "a\r\nb\r\nc\r\n"),
        ("a\n\nb\n", "b\n", "", "a\n\n"),
        ("a\nb", "b", "b\nc", "a\nb\nc"),
        ("a\nb\nc\nd\ne\n", "a\nb\nc\nd\ne", "A\nb\nc\nd\nE\nf", "A\nb\nc\nd\nE\nf\n"),
        ("ash\r\nelm\r\noak\n", "ash\nelm", "ash\nfir\nelm", "ash\r\nfir\nelm\r\noak\n"),
    ],
)
def test_accept_and_undo(project, model, before, old, new, after):
    project.write("a.txt", before)
    model.script(call("edit", path="a.txt", old_string=old, new_string=new), "Done.")

    with Neovim(project, "a.txt", init=STOCK) as nvim:
        assert nvim.eval("exists(':Coppice')") == 0
        execute(nvim, "ask", "Go")
        wait_to_hear(nvim, "to review")
        for command, heard, text in [("acceptAll", "Accepted", after), ("undo", "Undid", before)]:
            execute(nvim, command)
            wait_to_hear(nvim, heard)
            nvim.command("silent write")
            assert project.text("a.txt") == text


def test_a_streamed_reply_raises_no_prompt(project, model):
    project.write("a.txt", "a\n")
    reply = Hold("".join(f"Line {n} of the reply.\n" for n in range(40)), after=8)
    model.script(reply)

    with Neovim(project, "a.txt", init=STOCK) as nvim:
        execute(nvim, "chat")
        nvim.wait_for_screen("─── coppice")
        execute(nvim, "ask", "Go")
        nvim.wait_for_screen("Line 0")
        reply.release()
        nvim.wait_for(lambda: "tokens in" in nvim.text(), "the end of the turn")

        assert "newer than edits" not in nvim.eval("execute('messages')")


def test_go_to_definition_works_in_the_chat_and_is_not_offered_in_code(project):
    project.write("a.txt", "a\n")
    project.write("my notes/é.txt", "one\ntwo\n")

    with Neovim(project, "a.txt", init=STOCK) as nvim:
        execute(nvim, "search", "two")
        nvim.wait_for_screen("my notes/é.txt:2: two")
        nvim.command("lua vim.lsp.buf.definition()")
        nvim.wait_for(lambda: nvim.eval("getline('.')") == "two", "the jump")

        offering = "return #vim.lsp.get_clients({ bufnr = 0, method = 'textDocument/definition' })"
        assert nvim.lua(offering) == 0 and nvim.eval("&tagfunc") == ""
