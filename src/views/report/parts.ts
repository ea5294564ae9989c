// Pieces that several sections of the report share.
import { number } from "../format.ts";
import type { Tone } from "../style.ts";
import { type Content, html, type Markup } from "./html.ts";

/** Stored text, with its code spans set as code. The backticks stay, so that a copy is the exact text. */
export function prose(text: string): Content {
  return text
    .split(/`([^`]+)`/)
    .map((part, index) => (index % 2 === 0 ? part : html`<code class="span"><i>\`</i>${part}<i>\`</i></code>`));
}

export function card(id: string, title: string, remark: Content, body: Content): Markup {
  return html`<section class="card" id="${id}"><div class="heading"><h2>${title}</h2>${remark}</div>${body}</section>`;
}

export function badgeClass(tone: Tone = "accent"): string {
  return `badge ${tone}`;
}

/** Narrows the list of problems. Without the script it leads to the whole list. */
export function filterLink(name: string, value: string, className = "", label: Content = value): Markup {
  const filter = String(new URLSearchParams({ [name]: value }));
  return html`<a class="${className}" href="#problems" data-filter="${filter}">${label}</a>`;
}

/** "3 of 14", for a list that was cut. */
export function portion(shown: number, total: number): string | false {
  return shown < total && `${number(shown)} of ${number(total)}`;
}
