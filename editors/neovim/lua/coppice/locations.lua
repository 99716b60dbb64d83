--- Draws the result of a lookup as a quickfix list.
local message = require('coppice.message')
local pane = require('coppice.pane')

local api = vim.api

local MAX_HEIGHT = 12
local NO_BREAK_SPACE = '\u{a0}'

---@class coppice.ResultLine
---@field text string
---@field uri? string The rest are there only if the line is a location.
---@field start? integer
---@field end? integer

local M = {}

--- The list strips leading spaces, and with them the nesting of an outline.
---@param line coppice.ResultLine
---@return vim.quickfix.entry
local function entry(line)
  return {
    filename = line.uri and vim.uri_to_fname(line.uri),
    lnum = line.start,
    end_lnum = line['end'],
    text = line.text:gsub('\t', ' '):gsub('^ +', function(indent)
      return NO_BREAK_SPACE:rep(#indent)
    end),
  }
end

--- The result may come while the user is typing, and then the cursor stays where it is.
---@param height integer
local function open(height)
  local win, typing = api.nvim_get_current_win(), api.nvim_get_mode().mode ~= 'n'
  if not pane.is_ordinary(win) then
    pane.leave() -- A jump from the list takes the window that was used last.
  end
  vim.cmd(('botright copen %d'):format(height))
  if typing then
    api.nvim_set_current_win(win)
  else
    vim.fn.search([[^\(||\)\@!]], 'c') -- The first line that is a location.
  end
end

--- In the chat, which shows the result itself, the list is only filled.
---@param title string
---@param lines coppice.ResultLine[]
function M.show(title, lines)
  local in_chat = vim.b.coppice_pane == 'chat'
  local items = vim.tbl_map(entry, lines)
  local located = vim.iter(items):any(function(item)
    return item.filename ~= nil
  end)
  if located then
    vim.fn.setqflist({}, ' ', { title = title, items = items, nr = '$' })
  end
  if in_chat or vim.fn.getcmdwintype() ~= '' then
    return
  elseif located then
    return open(math.min(#items, MAX_HEIGHT))
  end
  local texts = vim.tbl_map(function(line)
    return line.text
  end, lines)
  message.info(('%s: %s'):format(title, table.concat(texts, '\n')))
end

--- Goes to what the chat names at the cursor, in a window of the code's and not in the chat's own.
--- Several places make a list.
function M.follow()
  vim.lsp.buf.definition({
    on_list = function(found)
      if #found.items > 1 then
        vim.fn.setqflist({}, ' ', { title = 'Places in the chat', items = found.items, nr = '$' })
        return open(math.min(#found.items, MAX_HEIGHT))
      end
      local item = found.items[1]
      pane.go_to(vim.fn.bufadd(item.filename), item.lnum)
    end,
  })
end

return M
