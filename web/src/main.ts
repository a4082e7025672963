import { startEngine } from "./engine/client";

// The engine is fetched and compiled while the rest of the page loads.
const engine = startEngine();
void import("./page").then(({ show }) => show(engine));
