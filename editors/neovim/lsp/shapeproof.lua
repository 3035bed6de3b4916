-- For Neovim 0.11 or later. Put this file in an lsp/ folder on 'runtimepath', and call vim.lsp.enable("shapeproof").

---@type vim.lsp.Config
return {
  cmd = { "shapeproof", "lsp" },
  filetypes = { "json", "jsonc", "python", "yaml" },
  root_markers = { "shapeproof.yaml", ".git" },
}
