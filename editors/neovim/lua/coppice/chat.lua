--- The chat: the prompt is typed at the top, and the server writes the thread below it.
local pane = require('coppice.pane')

local M = {}

---@type coppice.PaneKind
M.kind = {
  name = 'chat',
  split = function()
    return { split = 'right', win = -1, width = math.min(math.floor(vim.o.columns * 0.42), 90) }
  end,
  window = {
    wrap = true,
    linebreak = true,
    breakindent = true,
    foldenable = false,
    winfixwidth = true,
    winbar = ' Chat %<%#CoppiceRule# ^S send  ^C stop  @ file  / command  q close',
    statusline = " %{v:lua.require'coppice'.status()}",
  },
  prepare = function(buf)
    vim.bo[buf].filetype = 'markdown'
    vim.bo[buf].textwidth = 0
    vim.bo[buf].completeopt = 'menuone,noselect,fuzzy'
    pcall(vim.treesitter.start, buf) -- Without the parser, the syntax file serves.
    pane.map(buf, {
      ['n <CR>'] = '<Cmd>Coppice send<CR>',
      ['n <C-s>'] = '<Cmd>Coppice send<CR>',
      ['i <C-s>'] = '<Cmd>Coppice send<CR>',
      ['n <C-c>'] = '<Cmd>Coppice cancel<CR>',
      ['n gy'] = '<Cmd>Coppice approve<CR>',
      ['n gn'] = '<Cmd>Coppice deny<CR>',
    })
  end,
  attached = function(buf, client)
    vim.lsp.completion.enable(true, client.id, buf, { autotrigger = true })
  end,
}

--- Shows the chat beside the code, and leaves the cursor where it is.
function M.show()
  pane.show(M.kind)
end

--- Shows the chat, with the cursor on the prompt.
function M.enter()
  local win = pane.show(M.kind)
  if win then
    vim.api.nvim_set_current_win(win)
    vim.cmd.normal({ 'gg$', bang = true })
  end
end

return M
