import { Dispatcher } from "./dispatcher";
import type { Engine } from "./protocol";
import type { FromWorker } from "./serving";

async function download(): Promise<WebAssembly.Module> {
  const response = await fetch(new URL("./built/engine.wasm", import.meta.url));
  if (!response.ok) throw new Error(`the server answered ${String(response.status)}`);
  // Compiling while it arrives needs a type that not every host gives.
  return response.headers.get("Content-Type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}

export function startEngine(): Engine {
  let compiling: Promise<WebAssembly.Module> | undefined;
  return new Dispatcher({
    compile: () =>
      (compiling ??= download().catch((thrown: unknown) => {
        compiling = undefined;
        throw thrown;
      })),
    spawn(onMessage, onError) {
      const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
      worker.onmessage = (event: MessageEvent<FromWorker>) => {
        onMessage(event.data);
      };
      worker.onerror = (event) => {
        onError(event.message || "its script did not load");
      };
      return {
        post: (message) => {
          worker.postMessage(message);
        },
        end: () => {
          worker.terminate();
        },
      };
    },
  });
}
