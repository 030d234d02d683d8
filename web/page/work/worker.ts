// Does one task at a time for the page.
import { currentEngine, start } from "../../module/engine.js";
import { asFailure, type Reply, type Reporter, type Request } from "./messages.js";
import * as tasks from "./tasks.js";

function reply(message: Reply): void {
  self.postMessage(message);
}

const reporter: Reporter<unknown> = {
  progress(done, total) {
    reply({ sort: "progress", share: done / Math.max(total, 1) });
  },
  interim(value) {
    reply({ sort: "interim", value });
  },
};

async function answer(request: Request): Promise<Reply> {
  if ("wasm" in request) {
    await start(request.wasm);
    return { sort: "ready" };
  }
  reply({ sort: "taken" });
  const task = tasks[request.task as keyof typeof tasks] as (...given: unknown[]) => unknown;
  const value = task(request.input, reporter);
  return { sort: "done", value, memory: currentEngine().bytes.length };
}

self.onmessage = ({ data }: MessageEvent<Request>) => {
  answer(data).then(reply, (error: unknown) => {
    reply({ sort: "failed", failure: asFailure(error) });
  });
};
