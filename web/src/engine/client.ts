// The page's side of the worker. A worker cannot be interrupted without shared memory, which needs
// special headers. So to stop a run is to end its worker.

import engineUrl from "../../engine/boardsat.wasm?url";
import type { Ending, FromWorker, Job, News, ToWorker } from "./protocol";

let compiled: Promise<WebAssembly.Module> | undefined;
let idle: Worker | undefined;

async function compile(): Promise<WebAssembly.Module> {
  const response = await fetch(engineUrl);
  if (!response.ok) throw new Error(`the server answered ${String(response.status)}`);
  // Not every static host knows the type that streaming demands.
  return WebAssembly.compileStreaming(new Response(response.body, { headers: { "content-type": "application/wasm" } }));
}

/** The program, compiled once for all workers. After a failure, the next call tries again. */
export function loadEngine(): Promise<WebAssembly.Module> {
  compiled ??= compile().catch((error: unknown) => {
    compiled = undefined;
    throw error;
  });
  return compiled;
}

/** Runs a job until it ends or `signal` stops it. */
export function run(
  module: WebAssembly.Module,
  job: Job,
  hear: (news: News) => void,
  signal: AbortSignal,
): Promise<Ending> {
  if (signal.aborted) return Promise.resolve({ kind: "stopped" });
  const worker = idle ?? new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  idle = undefined;
  return new Promise((resolve) => {
    const end = (ending: Ending): void => {
      signal.removeEventListener("abort", stop);
      worker.onmessage = worker.onerror = null;
      if (ending.kind === "exited" && !idle) idle = worker;
      else worker.terminate();
      resolve(ending);
    };
    const stop = (): void => {
      end({ kind: "stopped" });
    };
    signal.addEventListener("abort", stop);
    worker.onmessage = ({ data }: MessageEvent<FromWorker>): void => {
      if ("news" in data) hear(data.news);
      else end(data.ending);
    };
    worker.onerror = (event): void => {
      end({ kind: "failed", message: event.message || "its worker could not be started" });
    };
    worker.postMessage({ module, job } satisfies ToWorker);
  });
}
