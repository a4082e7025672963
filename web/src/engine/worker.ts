import load from "./built/engine.mjs";
import { serve, type ToWorker } from "./serving";

const obey = serve(load, (message) => {
  postMessage(message);
});

addEventListener("message", (event: MessageEvent<ToWorker>) => {
  obey(event.data);
});
