-- Waits for an obstacle in the open file, applies its remedy, and saves once the obstacle's remedy has gone.
local function expect(condition, what)
  if not condition then
    io.stderr:write("expected " .. what .. "\n")
    vim.cmd("cquit")
  end
end

local function obstacle_with_remedy()
  for _, diagnostic in ipairs(vim.diagnostic.get(0)) do
    if diagnostic.message:find("tessera fix") then
      return diagnostic
    end
  end
end

local client = vim.lsp.start_client({ cmd = { os.getenv("TESSERA"), "lsp" }, root_dir = vim.fn.getcwd() })
vim.lsp.buf_attach_client(0, client)
expect(vim.wait(30000, obstacle_with_remedy, 20), "an obstacle")
vim.api.nvim_win_set_cursor(0, { obstacle_with_remedy().lnum + 1, 0 })
vim.ui.select = function(choices, _, choose) choose(choices[1], 1) end
vim.lsp.buf.code_action()
expect(vim.wait(30000, function() return vim.bo.modified end, 20), "an edit")
expect(vim.wait(30000, function() return not obstacle_with_remedy() end, 20), "the obstacle to go")
vim.cmd("wq")
