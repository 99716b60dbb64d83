--- The plugin's Lua interface. See `:help coppice`.
local M = {}

--- Optional. Changes how the server is started, and what settings it is given.
---@param options? coppice.Options
function M.setup(options)
  local config = require('coppice.config')
  local old_cmd = config.cmd
  config.set(options or {})
  require('coppice.server').reconfigure(not vim.deep_equal(old_cmd, config.cmd))
end

--- What the agent is doing and how many hunks are pending, or '' when there is nothing to say.
---@return string
function M.status()
  return require('coppice.status').line()
end

return M
