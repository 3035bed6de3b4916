-- Does in Neovim what a user would with a broken config, and prints what was on offer at each step as JSON.
-- Usage: nvim --clean --headless -l neovim_user.lua EDITORS/neovim CONFIG

local shipped, config = unpack(arg)

local function wait_for(what, condition)
  assert(vim.wait(30000, condition, 10), "gave up waiting for " .. what)
end

local function floating_window()
  return vim.iter(vim.api.nvim_list_wins()):find(function(window)
    return vim.api.nvim_win_get_config(window).relative ~= ""
  end)
end

local seen = {}

vim.opt.runtimepath:append(shipped)
vim.lsp.enable("shapeproof")
vim.cmd.edit(vim.fn.fnameescape(config))

wait_for("a diagnostic", function()
  return #vim.diagnostic.get(0) > 0
end)
seen.diagnostics = vim.tbl_map(function(d)
  local text = vim.api.nvim_buf_get_text(0, d.lnum, d.col, d.end_lnum, d.end_col, {})
  return { code = d.code, severity = vim.diagnostic.severity[d.severity], line = d.lnum + 1, text = text[1] }
end, vim.diagnostic.get(0))

vim.cmd.normal("]d")
vim.cmd.normal("K")
wait_for("the hover", floating_window)
seen.hover = table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(floating_window()), 0, -1, true), "\n")

-- The menu is the one thing here that needs a keyboard, so this stands in for it and takes the first entry.
vim.ui.select = function(items, options, choose)
  seen.menu = vim.tbl_map(options.format_item, items)
  choose(items[1], 1)
end
vim.cmd.normal("gra")
wait_for("the diagnostic to clear", function()
  return vim.bo.modified and #vim.diagnostic.get(0) == 0
end)
seen.buffer = vim.api.nvim_buf_get_lines(0, 0, -1, true)

io.stdout:write(vim.json.encode(seen))
