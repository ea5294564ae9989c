// The one bundle behind both entries.
export { run } from "../cli/run.ts";
export { register } from "../pi/register.ts";
