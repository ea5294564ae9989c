// Completion in a shell. Each script hands the line so far to `agent-vent --complete`, and offers what that prints.
import { Object as Params } from "sinclair-typebox";
import { oneOf } from "../../grammar/field.ts";
import { type Action, defineAction, isAllowed, type Reader } from "../action.ts";
import { suggestionsFor } from "../suggestions.ts";

const SCRIPTS = {
  bash: `# Add to ~/.bashrc: eval "$(agent-vent completion bash)"
_agent_vent() {
  local line=\${COMP_LINE:0:COMP_POINT} word about
  # Bash splits words at = and :, and replaces only the last part.
  local typed=\${line##* }
  local kept=\${typed%"$2"}
  COMPREPLY=()
  while IFS=$'\\t' read -r word about; do
    [[ $word == *= ]] || word+=" "
    [[ $word == " " ]] || COMPREPLY+=("\${word#"$kept"}")
  done < <(agent-vent --complete "\${line#*"$1" }" 2>/dev/null)
}
complete -o default -o nospace -F _agent_vent agent-vent`,
  zsh: `#compdef agent-vent
# Add to ~/.zshrc, after compinit: eval "$(agent-vent completion zsh)"
_agent-vent() {
  local word about
  local -a whole options
  while IFS=$'\\t' read -r word about; do
    if [[ $word == *= ]]; then options+=("$word"); elif [[ -n $word ]]; then whole+=("\${word//:/\\\\:}\${about:+:$about}"); fi
  done < <(agent-vent --complete "\${words[2,CURRENT]}" 2>/dev/null)
  if (( $#whole + $#options )); then _describe -V agent-vent whole -- options -S ''; else _files; fi
}
if [[ $funcstack[1] == _agent-vent ]]; then _agent-vent; else compdef _agent-vent agent-vent; fi`,
  fish: `# Save as ~/.config/fish/completions/agent-vent.fish
function __agent_vent_complete
  set -l words (commandline -opc)
  set -l typed (commandline -ct)
  set -l found (agent-vent --complete "$words[2..-1] $typed" 2>/dev/null | string match -v '')
  if set -q found[1]; printf '%s\\n' $found; else; __fish_complete_path $typed; end
end
complete -c agent-vent -f -k -a '(__agent_vent_complete)'`,
};
const SHELLS = Object.keys(SCRIPTS) as (keyof typeof SCRIPTS)[];
/** A stored name may hold anything. Only one that no shell would act on is put on a command line. */
const PLAIN_WORD = /^[\p{L}\p{N}_][\p{L}\p{N}_@+:,./=-]*$/u;

export const completion = defineAction({
  usage: "completion <shell>",
  about: "Print the completion script for bash, zsh or fish",
  section: "Maintain",
  role: "reporter",
  interfaces: ["cli"],
  worksPastLimit: true,
  isVerbatim: true,
  params: Params({ shell: oneOf("shell", SHELLS) }),
  run: ({ shell }) => ({ shell, script: SCRIPTS[shell] }),
  view: ({ script }) => script,
});

/** One line for each word that could replace the last of `line`: the word, a tab, and what it is. */
export async function shellSuggestions(table: readonly Action[], line: string, reader: Reader): Promise<string> {
  const actions = table.filter((action) => isAllowed(action, { role: "person", via: "cli" }));
  const { head, partial, found } = await suggestionsFor(actions, line.replace(/^--json /, ""), reader);
  const optionName = head.slice(head.lastIndexOf(" ") + 1);
  return found
    .filter(({ word }) => word.startsWith(partial) && PLAIN_WORD.test(word))
    .map(({ word, description = "" }) => `${optionName}${word}\t${description}`)
    .join("\n");
}
