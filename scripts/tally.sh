# shellcheck shell=bash
# Counts the tests of `./x test`, which runs every step even if an earlier one fails.

passed=0 failed=0 failed_steps=()

# Runs a command, and adds up the summaries that `cargo test` and lit print. A command that prints
# none, such as a linter, counts as one test.
step() {
  local log status ok bad
  log=$(mktemp)
  # Testing the status in place would switch `set -e` off inside the command.
  set +e
  (set -e; "$@") 2>&1 | tee "$log"
  status=$?
  set -e
  read -r ok bad < <(awk '
    /^test result: / { ok += $4; bad += $6 }
    /^  Passed *: / { ok += $(NF - 1) }
    /^  (Failed|Unresolved|Timed Out|Unexpectedly Passed) *: / { bad += $(NF - 1) }
    END { print ok + 0, bad + 0 }' "$log")
  rm "$log"
  if ((status == 0)); then
    ((ok > 0)) || ok=1
  else
    ((bad > 0)) || bad=1
    failed_steps+=("$1")
  fi
  passed=$((passed + ok)) failed=$((failed + bad))
}

report_tally() {
  ((failed == 0)) || say "failed steps: ${failed_steps[*]}"
  echo "$passed passed, $failed failed"
  ((failed == 0))
}
