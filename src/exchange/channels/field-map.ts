import { VentError } from "../../support/errors.ts";

export const EVENT_FIELDS = ["id", "timestamp", "channel", "message", "project"] as const;
const HIGHEST_INDEX = 64;

type Field = (typeof EVENT_FIELDS)[number];
type Step = string | number;
type Container = Record<Step, unknown>;

/** Where each field of an event goes in a JSON body, as dotted paths. */
export interface FieldMap {
  paths: Partial<Record<Field, string>>;
  /** A path that ends in `value` gains a sibling of this name, which holds the field's name. */
  labelKey?: string;
}

/** The body that `map` makes of an event. */
export function mapFields(event: Record<Field, string>, { paths, labelKey }: FieldMap): Container {
  const body: Container = Object.create(null);
  for (const field of EVENT_FIELDS) {
    const path = paths[field];
    if (path === undefined) continue;
    if (labelKey && /(^|\.)value$/.test(path)) {
      const sibling = path.replace(/value$/, labelKey);
      const taken = Object.values(paths).some((other) => overlap(sibling, other));
      if (!taken) put(body, steps(sibling), field.charAt(0).toUpperCase() + field.slice(1));
    }
    put(body, steps(path), event[field]);
  }
  return body;
}

export function isKey(text: string): boolean {
  return /^[\w-]+$/.test(text);
}

export function isPath(path: string): boolean {
  return steps(path).every((step, depth) =>
    typeof step === "string" ? isKey(step) : depth > 0 && step <= HIGHEST_INDEX,
  );
}

/** Whether two paths are the same, or one lies inside the other. */
export function overlap(one: string, other: string): boolean {
  const otherSteps = steps(other);
  return steps(one).every((step, depth) => depth >= otherSteps.length || step === otherSteps[depth]);
}

function steps(path: string): Step[] {
  return path.split(".").map((step) => (/^\d+$/.test(step) ? Number(step) : step));
}

function put(container: Container, [step = "", ...rest]: Step[], value: string): void {
  if (Array.isArray(container) !== (typeof step === "number")) {
    throw new VentError("config", "the provider's paths use one place as both a list and a table; change one of them");
  }
  // Without a prototype, `__proto__` and `constructor` are keys like any other.
  container[step] ??= rest.length === 0 ? value : typeof rest[0] === "number" ? [] : Object.create(null);
  if (rest.length > 0) put(container[step] as Container, rest, value);
}
