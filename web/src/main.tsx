import { render } from "preact";
import { App } from "./app";
import { startEngine } from "./engine/client";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/layout.css";
import "./styles/editor.css";
import "./styles/results.css";
import "./styles/topics.css";
import "./styles/narrow.css";
import { Desk } from "./work/desk";

const engine = startEngine();
render(<App engine={engine} desk={new Desk(engine)} />, document.getElementById("studio") ?? document.body);
