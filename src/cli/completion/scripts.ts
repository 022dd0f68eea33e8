// Each script only passes the words typed so far to the program itself, so an upgrade never leaves it stale.
// The answer is a line for each candidate, with a tab before any description, or else the one line FILES.

export const FILES = ':files';

export const SCRIPTS = {
  bash: `_constellation() {
  local word rest
  COMPREPLY=()
  while IFS=$'\\t' read -r word rest; do
    if [[ $word == ${FILES} ]]; then compopt -o default; else COMPREPLY+=("$word"); fi
  done < <("\${COMP_WORDS[0]}" candidates -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -F _constellation constellation board`,

  zsh: `#compdef constellation board
_constellation() {
  local -a found
  found=(\${(f)"$("\${words[1]}" candidates -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if [[ $found[1] == ${FILES} ]]; then
    compset -P '--*='
    _files
  else
    found=("\${(@)found/$'\\t'/:}")
    _describe -V constellation found -M 'm:{a-zA-Z}={A-Za-z}'
  fi
}
if [[ $funcstack[1] == _constellation ]]; then _constellation "$@"; else compdef _constellation constellation board; fi`,

  fish: `function __constellation
  set -l words (commandline -opc)
  set -l current (commandline -ct)
  set -l found ($words[1] candidates -- $words[2..] "$current" 2>/dev/null)
  if test "$found[1]" = ${FILES}
    set -l flag (string match -r -- '^--[^=]*=' "$current")
    printf '%s\\n' "$flag"(__fish_complete_path (string replace -- "$flag" '' "$current"))
  else
    string join \\n -- $found
  end
end
complete -c constellation -c board -f -k -a '(__constellation)'`,
};
