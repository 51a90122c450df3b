// The program's file system, which lives in memory for one run.

import { ConsoleStdout, Directory, File, OpenFile, wasi, type Inode } from "@bjorn3/browser_wasi_shim";

import type { Files } from "./protocol";

type Bytes = Uint8Array<ArrayBuffer>;

/** The shim copies a whole file at each write that lengthens it. This one doubles its room instead. */
class OpenGrowingFile extends OpenFile {
  override fd_write(data: Uint8Array): { ret: number; nwritten: number } {
    const [held, end] = [this.file.data, Number(this.file_pos) + data.length];
    if (end > held.buffer.byteLength) {
      this.file.data = new Uint8Array(2 * end);
      this.file.data.set(held);
    }
    this.file.data = new Uint8Array(this.file.data.buffer, 0, Math.max(end, held.length));
    return super.fd_write(data);
  }
}

class WrittenFile extends File {
  override path_open(...request: Parameters<File["path_open"]>): ReturnType<File["path_open"]> {
    const opened = super.path_open(...request);
    return opened.ret === wasi.ERRNO_SUCCESS
      ? { ...opened, fd_obj: Object.assign(new OpenGrowingFile(this), opened.fd_obj) }
      : opened;
  }
}

class Folder extends Directory {
  override create_entry_for_path(path: string, isFolder: boolean): ReturnType<Directory["create_entry_for_path"]> {
    const created = super.create_entry_for_path(path, isFolder);
    if (!(created.entry instanceof File)) return created;
    const entry = new WrittenFile([]);
    put(this, path, entry);
    return { ...created, entry };
  }
}

/** A file that hands each line written to it to `hear`. */
export class Listener extends File {
  constructor(private readonly hear: (line: string) => void) {
    super([]);
  }

  override path_open(): ReturnType<File["path_open"]> {
    return { ret: 0, fd_obj: ConsoleStdout.lineBuffered(this.hear) } as unknown as ReturnType<File["path_open"]>;
  }
}

/** Puts `file` at `path`, with the folders that lead to it. */
export function put(root: Directory, path: string, file: Inode): void {
  const parts = path.split("/").filter((part) => part !== "" && part !== ".");
  const name = parts.pop() ?? "";
  let folder = root;
  for (const part of parts) {
    const found = folder.contents.get(part);
    const next = found instanceof Directory ? found : new Directory([]);
    folder.contents.set(part, next);
    folder = next;
  }
  folder.contents.set(name, file);
}

export function folderOf(files: Files): Directory {
  const root = new Folder([]);
  for (const [path, text] of Object.entries(files)) put(root, path, new File(new TextEncoder().encode(text)));
  return root;
}

/** The files that the program made, by their paths. */
export function writtenIn(folder: Directory, prefix = ""): [string, Bytes][] {
  return [...folder.contents].flatMap(([name, entry]): [string, Bytes][] => {
    if (entry instanceof Directory) return writtenIn(entry, `${prefix}${name}/`);
    return entry instanceof WrittenFile ? [[prefix + name, entry.data.slice()]] : [];
  });
}
