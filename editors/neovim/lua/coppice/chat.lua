--- The chat: the prompt is typed at the top, and the server writes the thread below it.
local pane = require('coppice.pane')

local api = vim.api

local RULE = '─── coppice'

local M = {}

---@param buf integer
---@return string[]
local function prompt_lines(buf)
  local lines = {}
  for row = 1, api.nvim_buf_line_count(buf) do
    local line = api.nvim_buf_get_lines(buf, row - 1, row, true)[1]
    if vim.startswith(line, RULE) then
      break
    end
    table.insert(lines, line)
  end
  return lines
end

--- When the server clears what was sent, a cursor in the prompt must stay there: anything typed
--- below the rule would be erased.
---@param buf integer
---@param edit fun()
local function update(buf, edit)
  local before = prompt_lines(buf)
  local typing = vim.tbl_filter(function(win)
    return api.nvim_win_get_cursor(win)[1] <= #before
  end, vim.fn.win_findbuf(buf))
  edit()
  local after = prompt_lines(buf)
  if vim.deep_equal(before, after) then
    return
  end
  local row = math.max(#after, 1)
  while row > 1 and after[row] == '' do
    row = row - 1
  end
  for _, win in ipairs(typing) do
    api.nvim_win_set_cursor(win, { row, #(after[row] or '') })
  end
end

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
    winbar = ' Chat %#CoppiceRule# Ctrl-S send  @ file  / command  gd go to%<',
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
      ['n gd'] = require('coppice.locations').follow,
      ['n gy'] = '<Cmd>Coppice approve<CR>',
      ['n gn'] = '<Cmd>Coppice deny<CR>',
    })
  end,
  update = update,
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
    api.nvim_set_current_win(win)
    vim.cmd.normal({ 'gg$', bang = true })
  end
end

return M
