--- The text for a status line.
local approval = require('coppice.approval')
local hunks = require('coppice.hunks')

local ACTIVITIES =
  { start = 'thinking', reasoning = 'thinking', tool_result = 'thinking', text = 'writing' }

local M = {}

local running = {} ---@type table<string, true> By thread.
local activity = ''

---@param event coppice.Event
function M.follow(event)
  if event.type == 'start' or event.type == 'done' then
    running[event.thread] = event.type == 'start' or nil
  end
  activity = event.type == 'tool_call' and event.name:match('^[%w_.-]*')
    or ACTIVITIES[event.type]
    or activity
end

function M.reset()
  running = {}
end

---@return string
function M.line()
  local parts, count = {}, #hunks.all()
  if next(running) then
    table.insert(parts, approval.current() and 'waiting for approval' or activity)
  end
  if count > 0 then
    table.insert(parts, ('%d hunk%s'):format(count, count == 1 and '' or 's'))
  end
  return #parts > 0 and 'coppice: ' .. table.concat(parts, ', ') or ''
end

return M
