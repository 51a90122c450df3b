// The thread that the program runs on.

import { BUILT_IN_FILES } from "./built-in";
import { execute } from "./execute";
import type { FromWorker, ToWorker } from "./protocol";

function post(message: FromWorker): void {
  self.postMessage(message);
}

self.onmessage = async ({ data: { module, job } }: MessageEvent<ToWorker>): Promise<void> => {
  const files = { ...BUILT_IN_FILES, ...job.files };
  const ending = await execute(module, { ...job, files }, (news) => {
    post({ news });
  });
  post({ ending });
};
