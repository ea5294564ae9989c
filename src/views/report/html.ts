const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };

/** `false` and `undefined` print nothing, so that `condition && part` works. */
export type Content = Markup | string | number | false | undefined | readonly Content[];

/** A template tag that escapes every value but other markup. Attribute values must be in quotes. */
export function html(template: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(template.map((part, index) => part.replace(/\n +/g, "\n") + sourceOf(values[index])).join(""));
}

/** Text that goes into the page as it is. Never make one from stored text. */
export class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (typeof content === "object") return content.map(sourceOf).join("");
  if (content === false || content === undefined) return "";
  return String(content).replace(/[&<>"']/g, (character) => ENTITIES[character] as string);
}
