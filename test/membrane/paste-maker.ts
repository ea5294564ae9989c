// Makes up secrets from a seed, and collects the pastes that hold them.

const DIGITS = "0123456789";
export const LOWER = "abcdefghijklmnopqrstuvwxyz";
export const UPPER = LOWER.toUpperCase();
const WORDS = ["maple", "tiger", "orbit", "velvet", "harbor", "pickle", "summit", "walrus", "copper", "meadow"];

interface Paste {
  text: string;
  secrets: string[];
}

export function pasteMaker(seed) {
  let state = seed;
  const below = (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
  const from = (alphabet) => (length) => Array.from({ length }, () => alphabet[below(alphabet.length)]).join("");
  const digits = from(DIGITS);
  const hex = from(`${DIGITS}abcdef`);
  const lower = from(DIGITS + LOWER);
  const letters = from(LOWER);
  const base32 = from(`${UPPER}234567`);
  const alnum = from(DIGITS + LOWER + UPPER);
  const urlSafe = from(`${DIGITS}${LOWER}${UPPER}-_`);
  const base64 = from(`${DIGITS}${LOWER}${UPPER}+/`);
  const word = () => WORDS[below(WORDS.length)];
  const uuid = () => `${hex(8)}-${hex(4)}-4${hex(3)}-a${hex(3)}-${hex(12)}`;
  const typed = () => `${word().replace(/^./, (first) => first.toUpperCase())}${word()}${digits(2)}`;
  const strong = () => `${alnum(5)}${from("!#%^*")(1)}${alnum(4)}${from("!#%^*")(1)}${alnum(5)}`;
  const phrase = () => `${word()}-${word()}-${word()}`;
  const encode = (text) => Buffer.from(text).toString("base64");
  const jwt = () => {
    const parts = [{ alg: "HS256" }, { sub: digits(8), role: "service" }];
    return `${parts.map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".")}.${urlSafe(43)}`;
  };
  const armor = (edge, kind) => `-----${edge} ${kind}-----`;

  const pastes: Paste[] = [];
  /** Each value put into the template is a secret. */
  const paste = (strings, ...secrets) => pastes.push({ text: String.raw({ raw: strings }, ...secrets), secrets });

  return {
    pastes,
    paste,
    digits,
    hex,
    lower,
    letters,
    base32,
    alnum,
    urlSafe,
    base64,
    word,
    uuid,
    typed,
    strong,
    phrase,
    encode,
    jwt,
    armor,
    from,
  };
}

/** Whether eight characters in a row of any secret are still in the text. */
export function leaks({ secrets }, text) {
  return secrets.some((secret) =>
    Array.from({ length: Math.max(1, secret.length - 7) }, (_, at) => secret.slice(at, at + 8)).some((piece) =>
      text.includes(piece),
    ),
  );
}
