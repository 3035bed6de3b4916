// Decides which `shapeproof` runs. A relative path would start from a folder that the user did not choose, so none counts.

import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join } from "node:path";

/** The program that the setting names, or else the one beside `interpreter`, or else the first on PATH. */
export function findProgram(setting: string, interpreter?: string): string {
  if (setting) return configuredProgram(setting);
  const folders = [...(interpreter ? [dirname(interpreter)] : []), ...(process.env.PATH ?? "").split(delimiter)];
  const found = folders
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, "shapeproof"))
    .find(isExecutable);
  if (found) return found;
  const places = interpreter ? `beside ${interpreter} or on PATH` : "on PATH";
  throw new Error(`The shapeproof program was not found ${places}. Install it, or set shapeproof.path.`);
}

function configuredProgram(setting: string): string {
  const path = setting.startsWith("~/") ? join(homedir(), setting.slice(2)) : setting;
  if (!isAbsolute(path)) throw new Error(`shapeproof.path is ${setting}, which is not an absolute path.`);
  if (!isExecutable(path)) throw new Error(`shapeproof.path is ${setting}, which is not an executable file.`);
  return path;
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
