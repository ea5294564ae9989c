// A remote's URL is a person's text. It must not become a git option or a command, and may hold a credential.
import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { unescape as decoded } from "node:querystring";
import { VentError } from "../../support/errors.ts";
import { userPath } from "../../support/paths.ts";

export const PROTOCOLS = ["https", "http", "ssh", "git", "file"];

const MAX_LENGTH = 2000;
const WITH_SCHEME = new RegExp(String.raw`^(?:${PROTOCOLS.join("|")})://(?!-)(?:\S*@)?[\w[/][^\s@]*$`);
/** As in `git@github.com:acme/vents.git`. */
const SCP_LIKE = /^(?:\w[\w.+-]*@)?\w[\w.-]+:(?![-:]|\/\/)[^\s@]+$/;
const SIGN_IN = /^(\w+:\/\/)?(.*)@/;
/** Shorter parts of a credential would match ordinary words. */
const MIN_SECRET_LENGTH = 4;

/** The URL to keep for what a person typed. A folder's path is made absolute. */
export function remoteUrl(typed: string, caller: { cwd: string; env: NodeJS.ProcessEnv }): string {
  const given = typed.trim();
  const isPath = /^(?!-)(?:[a-z]:[\\/]|[^:]*(?:[\\/]|$))/i.test(given);
  const url = isPath ? userPath(given, caller) : given;
  assertSafe(url);
  if (!isPath || existsSync(url)) return url;
  const mend = 'Give the URL of a git repository, or a folder made with "git init --bare".';
  throw new VentError("not_found", `${given.includes("@") ? "That folder" : url} does not exist. ${mend}`);
}

/** The message never repeats the text, since what is a credential in a faulty URL cannot be told. */
export function assertSafe(url: string): void {
  const hasForm = url.length <= MAX_LENGTH && (isAbsolute(url) || WITH_SCHEME.test(url) || SCP_LIKE.test(url));
  if (hasForm && !/\p{C}/u.test(url)) return;
  throw new VentError(
    "usage",
    "That is not a remote's URL. Use https://host/path, ssh://host/path, user@host:path, git://host/path or a folder.",
  );
}

/** Without its user, password and query. */
export function shownUrl(url: string): string {
  return isAbsolute(url) ? url : url.replace(SIGN_IN, "$1").replace(/[?#].*/, "");
}

/** Git's messages may quote the URL, whole or in parts. */
export function withoutCredentials(message: string, url: string): string {
  if (isAbsolute(url)) return message;
  const hidden = [SIGN_IN.exec(url)?.[2], /[?#](.*)/.exec(url)?.[1]].flatMap((part) => part ?? []);
  return [...hidden, ...hidden.flatMap((part) => part.split(/[:@/&=]/))]
    .flatMap((secret) => [secret, decoded(secret)])
    .filter((secret) => secret.length >= MIN_SECRET_LENGTH)
    .reduce((text, secret) => text.replaceAll(secret, "…"), message.replaceAll(url, shownUrl(url)));
}
