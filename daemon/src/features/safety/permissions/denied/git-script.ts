// The `git` that a sandboxed command finds first on its PATH while something in its repository is hidden.
//
// Git must be told to skip a hidden file, and only a flag in the index does that. In the real index,
// the flag would keep the user's own changes from their git, and would outlast a crash. So each run of
// git gets a flagged copy, and what it changed there goes back without the flags.
import { shellWord } from "../../../../base/text.ts";

/** POSIX sh. `$program` is the real git, and `$hidden` holds quoted absolute paths. */
const BODY = String.raw`
quote() { printf "'%s' " "$(printf %s "$1" | sed "s/'/'\\\\''/g")"; }

# Git's own options, such as -C, come before the name of its command.
options=
while :; do
  case $1 in
    -C | -c | --git-dir | --work-tree | --namespace | --config-env | --attr-source)
      [ $# -gt 1 ] || break
      options=$options$(quote "$1")$(quote "$2"); shift 2 ;;
    -*) options=$options$(quote "$1"); shift ;;
    *) break ;;
  esac
done
git() { eval '"$program"' "$options" '"$@"'; }
plainly() { eval 'exec "$program"' "$options" '"$@"'; }

case $1 in
  # The first four would take the copy for the index of another checkout. The rest need none.
  bisect | clone | init | worktree | '' | -* | branch | cat-file | config | fetch | for-each-ref | \
  gc | help | merge-base | push | remote | rev-list | rev-parse | symbolic-ref | tag | version)
    plainly "$@" ;;
esac

top=$(git rev-parse --show-toplevel 2>/dev/null) || plainly "$@"
at_top() (
  export GIT_DIR="$gitdir" GIT_WORK_TREE="$top"
  unset GIT_GLOB_PATHSPECS GIT_ICASE_PATHSPECS GIT_NOGLOB_PATHSPECS
  exec "$program" -C "$top" --literal-pathspecs -c core.quotePath=false \
    -c sparse.expectFilesOutsideOfPatterns=true "$@"
)
# Runs its arguments with the hidden paths of this checkout after them. It fails if there are none.
with_hidden() {
  given=$#
  eval "for path in $hidden; do case \$path in \"\$top\"/*) set -- \"\$@\" \"\$path\" ;; esac; done"
  [ $# -gt $given ] && "$@"
}
with_hidden : || plainly "$@"
gitdir=$(git rev-parse --absolute-git-dir)
index=$(at_top rev-parse --git-path index)
case $index in /*) ;; *) index=$top/$index ;; esac

# With nowhere to write, as in plan mode, git can do no harm either.
work=$(mktemp -d 2>/dev/null) || plainly "$@"
trap 'rm -rf "$work"' EXIT
# A signal reaches git too. What it has done by then must still be kept.
trap : HUP INT TERM

# Untracked ones are ignored, and no diff shows any. The user's own lists stay in force.
users() {
  own=$XDG_CONFIG_HOME
  [ -n "$own" ] || own=$HOME/.config
  cat "$(git config --path "$1" || echo "$own/git/$2")" 2>/dev/null
  echo
}
length=$(printf %s "$top" | wc -c)
with_hidden printf '%s\0' | tr '\n\0' '\001\n' | cut -b "$((length + 1))-" |
  LC_ALL=C sed 's/[][\\*? ]/\\&/g' | tr '\001' '?' >"$work/patterns"
{ users core.excludesFile ignore; cat "$work/patterns"; } >"$work/ignore"
{
  users core.attributesFile attributes
  sed 's/[\\"]/\\&/g; h; s/.*/"&" -diff/p; g; s|.*|"&/**" -diff|' "$work/patterns"
} >"$work/attributes"

name=$1
case $name in
  add | commit | diff | log | show | status) ;;
  *) alias=$(git config "alias.$name" 2>/dev/null) && name=$(echo "$alias" | sed 's/ .*//; q') ;;
esac

# Git would move on without a file that it cannot write, and leave the old one as a change.
refuse_if_differ() {
  differing=$(with_hidden at_top diff --name-only --no-renames --no-ext-diff "$@" -- 2>/dev/null)
  [ -n "$differing" ] || return 0
  echo "error: git $name would have to change $(echo "$differing" | head -n 1), which is hidden" \
    "from commands. Nothing was changed. Run it again with escalate, which asks the user." >&2
  exit 1
}
commit_of() { git rev-parse -q --verify "$1^{commit}" 2>/dev/null; }
# Finds the commits among the arguments. A pull must fetch to know its own.
check_move() {
  shift
  case $name:" $* " in
    *" --abort "* | *" --continue "* | *" --quit "* | *" --skip "*) return ;;
    reset:*" --hard "* | reset:*" --merge "* | reset:*" --keep "*) base=--cached ;;
    reset:*) return ;;
    stash:" pop "* | stash:" apply "*) shift; set -- "$@" refs/stash ;;
    stash:"  " | stash:" -"* | stash:" push "* | stash:" save "*) refuse_if_differ --cached; return ;;
    stash:*) return ;;
    *) base=HEAD ;;
  esac
  count=$# takes_value=
  for word; do
    case $takes_value$name:$word in
      yes*) takes_value= ;;
      restore:--source=*) set -- "$@" "$(echo "$word" | cut -d= -f2-)" ;;
      *:--depth | *:--create | *:--orphan) takes_value=yes ;;
      *:--* | restore:-?*) ;;
      checkout:-*[bB] | switch:-*[cC] | merge:-*m | *:-[sX] | rebase:-x) takes_value=yes ;;
      *:-) set -- "$@" '@{-1}' ;;
      *:-*) ;;
      *) set -- "$@" "$word" ;;
    esac
  done
  shift $count
  case $name:$# in
    pull:*) GIT_TERMINAL_PROMPT=0 git fetch -q "$@" </dev/null 2>/dev/null && set -- FETCH_HEAD ;;
    merge:0 | rebase:0) set -- '@{upstream}' ;;
    reset:0) set -- HEAD ;;
    checkout:1 | switch:1)
      commit_of "$1" >/dev/null || set -- "$(git for-each-ref --format='%(refname)' "refs/remotes/*/$1")" ;;
    checkout:* | restore:*) [ "$2" = . ] || return ;;
  esac
  for word; do
    case $name:$word in
      cherry-pick:*..* | revert:*..*) refuse_if_differ "$word"; continue ;;
      stash:[0-9] | stash:[0-9][0-9]) word="stash@{$word}" ;;
    esac
    commit=$(commit_of "$word") || continue
    case $name in
      merge | pull) refuse_if_differ "HEAD...$commit" ;;
      cherry-pick | revert) refuse_if_differ "$commit^" "$commit" ;;
      stash) refuse_if_differ "$commit^" "$commit"; return ;;
      *) refuse_if_differ $base "$commit" ;;
    esac
  done
}
case $name in
  checkout | cherry-pick | merge | pull | rebase | reset | restore | revert | stash | switch)
    check_move "$@" ;;
esac
if [ "$1" = clean ]; then
  # These hold with -x too.
  shift
  while IFS= read -r pattern; do set -- -e "$pattern" "$@"; done <"$work/patterns"
  set -- clean "$@"
fi

run() {
  git -c core.excludesFile="$work/ignore" -c core.attributesFile="$work/attributes" \
    -c sparse.expectFilesOutsideOfPatterns=true "$@"
}
# The names with a tag of ls-files: H is tracked, and S is skipped.
tagged() { with_hidden at_top ls-files -t -- | sed -n "s/^$1 //p"; }
case $name in log | show) ;; *) tagged H >"$work/names" ;; esac
[ -s "$work/names" ] || { run "$@"; exit; }

# Git goes by the index's own time to tell which files it must read again, so each copy keeps it.
tagged S >"$work/skipped"
cp -p "$index" "$work/found" && cp -p "$work/found" "$work/index" || exit 128
export GIT_INDEX_FILE="$work/index"
at_top update-index --skip-worktree --stdin <"$work/names" && cp "$work/index" "$work/given" || exit 128
run "$@"
status=$?
case $name in blame | describe | diff | grep | status) exit $status ;; esac
cmp -s "$work/index" "$work/given" && exit $status

put_back() {
  tagged S | cat - "$work/skipped" "$work/skipped" | LC_ALL=C sort | LC_ALL=C uniq -u |
    at_top update-index --no-skip-worktree --stdin || return
  for try in 1 2 3 4 5 never; do
    [ $try != never ] || return
    (set -C; : >"$index.lock") 2>/dev/null && break
    sleep 1
  done
  { cmp -s "$index" "$work/found" || combine; } && cp -p "$work/index" "$index.lock" &&
    mv -f "$index.lock" "$index" && return
  rm -f "$index.lock"
  return 1
}
# Another git wrote the real index meanwhile. Its changes are made in the copy too.
combine() {
  entries() { (GIT_INDEX_FILE=$1; at_top ls-files -s) | sort; }
  export LC_ALL=C
  entries "$work/found" >"$work/before"
  entries "$index" >"$work/after"
  {
    comm -23 "$work/before" "$work/after" | sed 's/^[0-7]*/0/'
    comm -13 "$work/before" "$work/after"
  } | at_top update-index --index-info
}
put_back && exit $status
echo "error: could not write $index. Check git status before you go on." >&2
exit 128
`;

export const gitScript = (program: string, hidden: string[]): string =>
  [
    "#!/bin/sh",
    `program=${shellWord(program)}`,
    `hidden=${shellWord(hidden.map(shellWord).join(" "))}`,
    BODY,
  ].join("\n");
