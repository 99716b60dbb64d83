--- The user's options.

---@class coppice.Options
---@field cmd? string[] Starts the server. The default is `{ 'coppice', 'lsp' }`.
---@field settings? table As in coppice's config.json, which these override.

local DEFAULT_CMD = { 'coppice', 'lsp' }

local M = { cmd = DEFAULT_CMD, settings = vim.empty_dict() }

---@param options coppice.Options
function M.set(options)
  vim.validate('options', options, 'table')
  vim.validate('cmd', options.cmd, function(cmd)
    return vim.islist(cmd) and type(cmd[1]) == 'string'
  end, true, "a list such as { 'coppice', 'lsp' }")
  vim.validate('settings', options.settings, 'table', true)
  for name in pairs(options) do
    if name ~= 'cmd' and name ~= 'settings' then
      error(('coppice: there is no option `%s`; the options are cmd and settings'):format(name), 0)
    end
  end
  M.cmd = options.cmd or DEFAULT_CMD
  M.settings = next(options.settings or {}) and options.settings or vim.empty_dict()
end

--- Why the server cannot be started, if it cannot.
---@return string?
function M.problem()
  if vim.fn.executable(M.cmd[1]) == 0 then
    return ("cannot find the program `%s`; run `make install` in coppice's source, or give its "
      .. "path: require('coppice').setup({ cmd = { '/path/to/coppice', 'lsp' } })"):format(M.cmd[1])
  end
end

return M
