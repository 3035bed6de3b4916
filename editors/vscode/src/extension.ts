// Runs one `shapeproof lsp` for the window, and starts it again whenever the choice of program may have changed.

import { PVSC_EXTENSION_ID, PythonExtension } from "@vscode/python-extension";
import { commands, type ExtensionContext, extensions, type LogOutputChannel, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

import { findProgram } from "./program";

const pathSetting = "shapeproof.path";
const documentSelector = ["json", "jsonc", "python", "yaml"].map((language) => ({ scheme: "file", language }));

let client: LanguageClient | undefined;
let python: PythonExtension | undefined;
// Restarts wait for each other, or two of them could leave two servers running.
let lastRestart = Promise.resolve();

export async function activate(context: ExtensionContext): Promise<void> {
  const log = window.createOutputChannel("shapeproof", { log: true });
  const restart = () => (lastRestart = lastRestart.then(() => restartServer(log)).catch(reportFailure));

  const followPython = async () => {
    python = await pythonExtension(log);
    if (python) context.subscriptions.push(python.environments.onDidChangeActiveEnvironmentPath(restart));
    await restart();
  };

  context.subscriptions.push(
    log,
    commands.registerCommand("shapeproof.restart", restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration(pathSetting) && restart()),
    workspace.onDidGrantWorkspaceTrust(followPython),
  );
  await followPython();
}

export async function deactivate(): Promise<void> {
  await lastRestart;
  await stopServer();
}

// A repository can bring a Python environment of its own, so only a trusted one is asked.
async function pythonExtension(log: LogOutputChannel): Promise<PythonExtension | undefined> {
  if (!workspace.isTrusted || !extensions.getExtension(PVSC_EXTENSION_ID)) return undefined;
  try {
    return await PythonExtension.api();
  } catch (error) {
    log.warn("The Python extension did not start:", error);
    return undefined;
  }
}

async function activeInterpreter(): Promise<string | undefined> {
  const environments = python?.environments;
  const active = await environments?.resolveEnvironment(environments.getActiveEnvironmentPath());
  return active?.executable.uri?.fsPath;
}

async function restartServer(log: LogOutputChannel): Promise<void> {
  await stopServer();
  const setting = workspace.getConfiguration().get<string>(pathSetting, "");
  const command = findProgram(setting, setting ? undefined : await activeInterpreter());
  log.info(`Starting ${command} lsp`);
  client = new LanguageClient("shapeproof", { command, args: ["lsp"] }, { documentSelector, outputChannel: log });
  // The client shows its own message if the server does not come up.
  await client.start().catch((error: unknown) => {
    log.error("The server did not start:", error);
  });
}

async function stopServer(): Promise<void> {
  const stopping = client;
  client = undefined;
  // This rejects if the server has died or hangs, and the client ends its process all the same.
  await stopping?.dispose().catch(() => undefined);
}

function reportFailure(error: unknown): void {
  const message = error instanceof Error ? error.message : String(error);
  void window.showErrorMessage(message, "Open Settings").then((choice) => {
    if (choice) void commands.executeCommand("workbench.action.openSettings", pathSetting);
  });
}
