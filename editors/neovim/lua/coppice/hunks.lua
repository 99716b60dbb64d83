--- The pending hunks, drawn in the buffers that they would change.
local api = vim.api

---@class coppice.Hunk
---@field id integer
---@field path string
---@field uri string
---@field kind 'edit'|'create'|'delete'|'replace'|'mode'|'rename'
---@field line integer
---@field count integer
---@field text string
---@field conflict boolean

local MAX_LINES = 500
local WHOLE_FILE = {
  create = 'new file',
  delete = 'delete this file',
  replace = 'replace this file',
  mode = "change this file's mode",
  rename = 'rename to ',
}

local M = {}

local namespace = api.nvim_create_namespace('coppice.hunks')
local drafts = {} ---@type table<string, coppice.Hunk[]> By project root.

---@return coppice.Hunk[]
function M.all()
  return vim.iter(vim.tbl_values(drafts)):flatten():totable()
end

---@param buf integer
---@return coppice.Hunk[]
function M.in_buffer(buf)
  local name = api.nvim_buf_get_name(buf)
  return vim.tbl_filter(function(hunk)
    return vim.uri_to_fname(hunk.uri) == name
  end, M.all())
end

--- The line that stands for a hunk, from 1.
---@param buf integer
---@param hunk coppice.Hunk
---@return integer
function M.line(buf, hunk)
  return math.min(hunk.line, api.nvim_buf_line_count(buf))
end

---@param hunk coppice.Hunk
local function added_lines(hunk)
  local lines = {}
  if hunk.kind ~= 'edit' and hunk.kind ~= 'create' or hunk.text == '' then
    return lines
  end
  local padding = (' '):rep(vim.o.columns)
  for line in vim.gsplit(hunk.text:gsub('\r?\n$', ''), '\r?\n') do
    if #lines == MAX_LINES then
      table.insert(lines, { { '… :Coppice review shows more', 'CoppiceLabel' } })
      break
    end
    table.insert(lines, { { line .. padding, 'CoppiceAdded' } })
  end
  return lines
end

---@param hunk coppice.Hunk
local function label(hunk)
  local text = 'hunk ' .. hunk.id
  if WHOLE_FILE[hunk.kind] then
    text = text .. ': ' .. WHOLE_FILE[hunk.kind] .. (hunk.kind == 'rename' and hunk.text or '')
  end
  if hunk.conflict then
    return { { text .. ', conflicts with your change', 'CoppiceConflict' } }
  end
  return { { text .. ' · :Coppice accept or reject', 'CoppiceLabel' } }
end

---@param buf integer
---@param hunk coppice.Hunk
---@return integer count How many lines it put above the buffer's first.
local function draw_hunk(buf, hunk)
  local total, row = api.nvim_buf_line_count(buf), M.line(buf, hunk) - 1
  local last = hunk.kind == 'delete' and total or math.min(hunk.line - 1 + hunk.count, total)
  local removes = last >= hunk.line
  api.nvim_buf_set_extmark(buf, namespace, row, 0, {
    virt_text = label(hunk),
    hl_mode = 'combine',
    end_row = removes and last or nil,
    hl_group = removes and 'CoppiceRemoved' or nil,
    hl_eol = removes,
  })
  local above = removes and last or math.min(hunk.line - 1, total)
  local lines, on_top = added_lines(hunk), above == 0 and hunk.kind == 'edit'
  api.nvim_buf_set_extmark(buf, namespace, math.max(above - 1, 0), 0, {
    virt_lines = lines,
    virt_lines_above = on_top,
  })
  return on_top and #lines or 0
end

--- Makes room for lines drawn above the first, or gives it back.
---@param buf integer
---@param count integer
local function fill_top(buf, count)
  for _, win in ipairs(vim.fn.win_findbuf(buf)) do
    api.nvim_win_call(win, function()
      if vim.fn.line('w0') == 1 then
        vim.fn.winrestview({ topfill = count })
      end
    end)
  end
end

---@param buf integer
function M.draw(buf)
  api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
  local on_top = 0
  for _, hunk in ipairs(M.in_buffer(buf)) do
    on_top = on_top + draw_hunk(buf, hunk)
  end
  if on_top ~= (vim.b[buf].coppice_on_top or 0) then
    vim.b[buf].coppice_on_top = on_top
    fill_top(buf, on_top)
  end
end

local function draw_all()
  vim.iter(api.nvim_list_bufs()):filter(api.nvim_buf_is_loaded):each(M.draw)
end

---@param root string
---@param hunks coppice.Hunk[]
function M.update(root, hunks)
  drafts[root] = hunks
  draw_all()
end

function M.reset()
  drafts = {}
  draw_all()
end

--- Moves to the next (1) or previous (-1) hunk of the current buffer, wrapping around. The server
--- marks each with a diagnostic, in source buffers and in the review alike.
---@param step 1|-1
function M.jump(step)
  local lines = {}
  for _, diagnostic in ipairs(vim.diagnostic.get(0)) do
    if diagnostic.source == 'coppice' then
      table.insert(lines, math.min(diagnostic.lnum + 1, vim.fn.line('$')))
    end
  end
  table.sort(lines, function(a, b)
    return a * step < b * step
  end)
  local line = vim.iter(lines):find(function(candidate)
    return (candidate - vim.fn.line('.')) * step > 0
  end) or lines[1]
  if line then
    vim.cmd.normal({ line .. 'Gzv', bang = true })
  end
end

return M
