// The only file that imports Pi at run time. The rest is built JavaScript, which Pi loads without transpiling it.
import * as agent from "@earendil-works/pi-coding-agent";
import * as tui from "@earendil-works/pi-tui";
import { launch } from "../dist/pi.js";

export default function agentVent(pi: agent.ExtensionAPI): void {
  launch(pi, { agent, tui });
}
