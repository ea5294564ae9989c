// A store of three vents cannot tell which of its words are ordinary. These lists know it beforehand.

/** Grammar, which says nothing of the problem. */
export const FILLER = `a about again all already also although always am an and another any are as at be because been
  being both but by can could did do does doing done during each either even ever every for from get gets getting got
  had has have having he her here him his how i if in instead into is it its itself just ll may me might more most much
  must my nor now of on once one only onto or other our own per re s same shall she should since so some something still
  such than that the their them then there these they this those though through thus to too until us ve very interface was
  we were what when whenever where whether which while who why will with within would yet you your
  的 了 在 是 和 又 也 都 就 里 中 我 が の を に は で と も へ する して した ます です
  а в во же за и из к как на но о от по при с снова опять у что это
  في من على إلى عن أن عند أثناء بسبب هذا هذه مع و
  और का की के को पर फिर में से है हैं था थी हो रहा रही गया गई हुआ यह`;

export const NEGATIONS = "not never cannot t unable";

/** Words that turn up in reports of any problem. They count for less, and never name the thing that is broken. */
export const ORDINARY = `${NEGATIONS} couldn didn doesn don isn wasn won aren hasn
  able actually add after agent allow anything anywhere appear apply around ask attempt available avoid away back
  bad become before begin behind between big block break broke broken bug call came case cause change check ci clean
  clear code come command complain complete completely constantly contain container continue correct crash create
  current currently default despite die different directory down due early empty end enough entire environment error
  everything execute exist exit expect extra fail failure fall false far fell few file finally find fine finish first
  fix folder follow force found fresh full gave give go goes gone good hand happen hard help hit however huge
  immediately include incorrect inside install invalid issue keep kept know lack large last late later launch leave left
  less let like line list little local long look lose lost lot machine made main make manual many mean message minute
  missing need new next nothing occur off often old open out outside over pass path place possible present prevent print
  problem produce project properly put quite raise ran rather really refuse reject repeatedly repo report
  repository require rerun result retry return right run said sandbox saw say script second see seem session set several
  show silently simple single slow small somehow sometimes start step stop succeed successful take task tell
  thing think three threw throw time today told took tool try turn twice two unavailable under unexpected unexpectedly
  unless unrelated up update use usual want waste way well went whole without work workaround wrong`;

/** Apart, because reading these takes Unicode tables that English text should not pay for. */
export const FOREIGN_ORDINARY = `не нет ошибка падает работает найден установлен команда тест لا ولا يعمل لم غير فشل خطأ नहीं त्रुटि विफल`;

/** The usual complaints, each with its usual wordings. In a phrase, `not` stands for any negation. */
export const COMPLAINTS = [
  "missing, no, absent, unavailable, lack, not found, not find, not installed, not available, not exist, not present",
  "timeout, time out",
  "flaky, flake, intermittent, randomly, sporadic",
  "stale, outdated, obsolete",
  "slow, sluggish, forever",
  "hang, hung, stuck, freeze, froze, stall",
  "truncate, cut off",
  "denied, forbidden, not permitted",
  "docs, documentation",
  "config, configuration",
];

/** "Line 40" and "after 12 seconds" are the same problem with other numbers. "Port 3000" and "Node 18" are not. */
export const INCIDENTAL = new RegExp(
  [
    /\b\d[\d.,]*(?= ?(?:%|(?:[mn]?s|[mhx]|[kmg]i?b|(?:sec|second|min|minute|hour|day|byte)s?|st|nd|rd|th)\b))/,
    /\b(?![45]\d\d )\d[\d,]*(?= (?:times(?! out)|lines|files|tests|errors|warnings|tokens|attempts|retries)\b)/,
    /\b\d+(?<=\b(?:line|column|attempt|retry|run|pid|took|after) #?\d+)/,
    /:\d+(?<=\.(?!com|org|net|io|dev)[a-z]{1,4}:\d+)(?::\d+)?/, // a place in a file
    /\b\d{4}-\d\d-\d\d(?:T[\d:.]+Z?)?|\b\d\d?:\d\d(?::[\d.]+)?\b/, // a date or a time
    /\b(?=[a-f]*\d)[\da-f]{7,}(?:-[\da-f]{4,})*\b/, // a hash or a UUID
  ]
    .map(({ source }) => source)
    .join("|"),
  "gi",
);
