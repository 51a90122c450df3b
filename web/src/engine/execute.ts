// Runs the boardsat program once, under a WASI shim. It needs no browser, so tests run it in Node too.

import { ConsoleStdout, File, OpenFile, PreopenDirectory, WASI, wasi } from "@bjorn3/browser_wasi_shim";

import { folderOf, Listener, put, writtenIn } from "./files";
import type { Ending, Job, News } from "./protocol";

const PAGE_BYTES = 1 << 16;
/** Room for the program's stack and data. */
const FIRST_BYTES = 16 << 20;
/** What the allocator of Rust or of C++ says last, when the memory cannot grow. */
const OUT_OF_MEMORY = /memory allocation of \d+ bytes failed|bad_alloc|capacity overflow/;
/** A list may be endless, so a stream is closed after this many writes or bytes, as `head` would close it. */
const MAX_WRITES = 10_000;
const MAX_BYTES = 64 << 20;

class Stream extends ConsoleStdout {
  isCutShort = false;
  private writes = 0;
  private bytes = 0;

  constructor(hear: (text: string) => void) {
    const decoder = new TextDecoder();
    super((data) => {
      hear(decoder.decode(data, { stream: true }));
    });
  }

  /** The shim's streams pass for terminals, which would get colour codes and boards cut to fit. */
  override fd_fdstat_get(): { ret: number; fdstat: wasi.Fdstat } {
    return { ret: wasi.ERRNO_SUCCESS, fdstat: new wasi.Fdstat(wasi.FILETYPE_UNKNOWN, 0) };
  }

  override fd_write(data: Uint8Array): { ret: number; nwritten: number } {
    this.isCutShort = this.writes >= MAX_WRITES || this.bytes >= MAX_BYTES;
    if (this.isCutShort) return { ret: wasi.ERRNO_PIPE, nwritten: 0 };
    this.writes += 1;
    this.bytes += data.length;
    return super.fd_write(data);
  }
}

/** The shim measures arguments in UTF-16 units, which is too little for a board such as 5×16. */
function argumentSizes(words: string[], memory: WebAssembly.Memory): (count: number, size: number) => number {
  return (count, size) => {
    const view = new DataView(memory.buffer);
    view.setUint32(count, words.length, true);
    view.setUint32(size, new TextEncoder().encode(words.join("\0")).length + 1, true);
    return wasi.ERRNO_SUCCESS;
  };
}

export async function execute(module: WebAssembly.Module, job: Job, tell: (news: News) => void): Promise<Ending> {
  let lastWords = "";
  const stdout = new Stream((text) => {
    tell({ kind: "stdout", text });
  });
  const stderr = new Stream((text) => {
    lastWords = (lastWords + text).slice(-1000);
    tell({ kind: "stderr", text });
  });
  const root = new PreopenDirectory("/", new Map());
  root.dir = folderOf(job.files);
  const news = new Listener((line) => {
    tell(JSON.parse(line) as News);
  });
  put(root.dir, "dev/news", news);

  const words = ["boardsat", ...job.words];
  // The allocator rounds each size up to a power of two, so the program should plan on half.
  const room = `BOARDSAT_ROOM=${String(job.memoryBytes / 2)}`;
  const streams = [new OpenFile(new File([])), stdout, stderr, root];
  const system = new WASI(words, [room], streams, { debug: false });
  try {
    const memory = new WebAssembly.Memory({ initial: FIRST_BYTES / PAGE_BYTES, maximum: job.memoryBytes / PAGE_BYTES });
    const calls = { ...system.wasiImport, args_sizes_get: argumentSizes(words, memory) };
    const instance = await WebAssembly.instantiate(module, { env: { memory }, wasi_snapshot_preview1: calls });
    const status = system.start({ exports: { memory, _start: instance.exports._start as () => void } });
    return { kind: "exited", status, written: Object.fromEntries(writtenIn(root.dir)), isCutShort: stdout.isCutShort };
  } catch (error) {
    // A RangeError is the browser's own refusal of memory, or of stack.
    if (error instanceof RangeError || OUT_OF_MEMORY.test(lastWords)) return { kind: "out-of-memory" };
    return { kind: "failed", message: `${lastWords.trim()} ${String(error)}`.trim() };
  }
}
