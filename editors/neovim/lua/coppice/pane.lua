--- What the chat and the review share: a buffer that the server writes, in a split.
local project = require('coppice.project')
local server = require('coppice.server')

local api = vim.api

---@class coppice.PaneKind
---@field name 'chat'|'review' The command that gives its URI.
---@field split fun(): vim.api.keyset.win_config
---@field window table<string, any> Options.
---@field prepare fun(buf: integer) Sets a new buffer's options and keys.
---@field update fun(buf: integer, edit: fun()) Makes an edit of the server's.
---@field attached? fun(buf: integer, client: vim.lsp.Client)

local WINDOW = {
  number = false,
  relativenumber = false,
  signcolumn = 'no',
  spell = false,
  statusline = " %{v:lua.require'coppice'.status() ?? 'coppice'}",
}

local M = {}

---@param win integer
---@return boolean
local function is_split(win)
  return api.nvim_win_get_config(win).relative == ''
end

--- Whether a window is an ordinary one: neither floating, nor a pane's.
---@param win integer
---@return boolean
function M.is_ordinary(win)
  return is_split(win) and not vim.b[api.nvim_win_get_buf(win)].coppice_pane
end

--- Goes to a window for code: `preferred` if it is one, else the one used last, else any.
---@param preferred? integer
---@return boolean found
function M.leave(preferred)
  local wins = { preferred or -1, vim.fn.win_getid(vim.fn.winnr('#')) }
  local win = vim.iter(vim.list_extend(wins, api.nvim_tabpage_list_wins(0))):find(function(id)
    return id > 0 and M.is_ordinary(id) and vim.fn.win_gettype(id) == ''
  end)
  if win then
    api.nvim_set_current_win(win)
  end
  return win ~= nil
end

--- Leaves a pane for a line of a file.
---@param buf integer
---@param line integer
function M.go_to(buf, line)
  if not M.leave(vim.fn.bufwinid(buf)) then
    api.nvim_open_win(buf, true, { split = 'above' })
  end
  vim.bo[buf].buflisted = true
  vim.cmd('hide buffer ' .. buf)
  vim.cmd.normal({ line .. 'Gzvzz', bang = true })
end

--- Quitting the last ordinary window takes the panes with it.
local function close_before_quit()
  local wins = api.nvim_tabpage_list_wins(0)
  if vim.deep_equal(vim.tbl_filter(M.is_ordinary, wins), { api.nvim_get_current_win() }) then
    for _, win in ipairs(wins) do
      if is_split(win) and not M.is_ordinary(win) then
        api.nvim_win_close(win, true)
      end
    end
  end
end

api.nvim_create_autocmd('QuitPre', {
  group = api.nvim_create_augroup('coppice.pane', {}),
  callback = close_before_quit,
})

---@param buf integer
---@param keys table<string, string|function> By mode and key, as in `['n q']`.
function M.map(buf, keys)
  for where, action in pairs(keys) do
    local mode, key = where:match('(%a) (.*)')
    vim.keymap.set(mode, key, action, { buffer = buf, nowait = true, silent = true })
  end
end

---@param kind coppice.PaneKind
---@param path string
---@return integer
local function buffer_at(kind, path)
  for _, buf in ipairs(api.nvim_list_bufs()) do
    if api.nvim_buf_get_name(buf) == path then
      if api.nvim_buf_is_loaded(buf) and vim.b[buf].coppice_pane then
        return buf
      end
      api.nvim_buf_delete(buf, { force = true })
    end
  end
  -- A scratch buffer has no swap file, and is never in the way of :quit.
  local buf = api.nvim_create_buf(false, true)
  api.nvim_buf_set_name(buf, path)
  vim.bo[buf].modifiable = true
  api.nvim_buf_set_lines(buf, 0, -1, true, vim.fn.readfile(path))
  vim.b[buf].coppice_pane = kind.name
  vim.bo[buf].modeline, vim.bo[buf].fileformat = false, 'unix'
  kind.prepare(buf)
  -- :edit empties a scratch buffer and detaches it.
  api.nvim_create_autocmd('BufReadCmd', { buffer = buf, callback = vim.schedule_wrap(M.reconnect) })
  M.map(buf, { ['n q'] = '<Cmd>quit<CR>' })
  return buf
end

---@param kind coppice.PaneKind
---@param project_uri string
---@return integer? buf
local function connect(kind, project_uri)
  local _, result = server.execute(kind.name, { { show = false, uri = project_uri } })
  local client = server.client()
  if not result or not client then
    return nil
  end
  local buf = buffer_at(kind, vim.uri_to_fname(result.uri))
  vim.b[buf].coppice_project = project_uri
  if not vim.lsp.buf_is_attached(buf, client.id) then
    vim.lsp.buf_attach_client(buf, client.id)
    if kind.attached then
      kind.attached(buf, client)
    end
  end
  return buf
end

---@param kind coppice.PaneKind
---@param win integer
local function dress(kind, win)
  for name, value in pairs(vim.tbl_extend('force', WINDOW, kind.window)) do
    vim.wo[win][0][name] = value
  end
end

--- Shows the current project's pane, and leaves the cursor where it is.
---@param kind coppice.PaneKind
---@return integer? win
function M.show(kind)
  local buf = connect(kind, project.uri(api.nvim_get_current_buf()))
  if not buf then
    return nil
  end
  local win = vim.iter(api.nvim_tabpage_list_wins(0)):find(function(candidate)
    return vim.b[api.nvim_win_get_buf(candidate)].coppice_pane == kind.name
  end) or api.nvim_open_win(buf, false, kind.split())
  if api.nvim_win_get_buf(win) ~= buf then
    api.nvim_win_set_buf(win, buf)
  end
  dress(kind, win)
  return win
end

--- Hands the panes to the server again. A new one may keep their files under other names.
function M.reconnect()
  for _, old in ipairs(api.nvim_list_bufs()) do
    if api.nvim_buf_is_loaded(old) and vim.b[old].coppice_pane then
      local kind = require('coppice.' .. vim.b[old].coppice_pane).kind
      local new = connect(kind, vim.b[old].coppice_project)
      if new and new ~= old then
        for _, win in ipairs(vim.fn.win_findbuf(old)) do
          api.nvim_win_set_buf(win, new)
          dress(kind, win)
        end
        api.nvim_buf_delete(old, { force = true })
      end
    end
  end
end

return M
