package promises_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"selenium-flow/tests/harness"
)

// upgrades turn a release's list of names into today's. Each is a pattern, what takes its
// place, and words of the changelog's upgrade step.
var upgrades = [][3]string{
	{`(?m)^DELETE /admin/sessions/\{key\} \|`, `DELETE /admin/workspaces/{key}/session |`, "`DELETE /admin/sessions/{key}`"},
	{` /admin/sessions\b`, ` /admin/workspaces`, "`/admin/sessions/…`"},
	{`(?m)^uri session://(current|files|site-data|console|network)`, `uri workspace://$1`, "`session://current`, `session://files`, `session://site-data`, `session://console`, `session://network`"},
	{`skill://selenium-flow/SKILL.md`, `skill://selenium-flow/driving-a-browser/SKILL.md`, "`skill://selenium-flow/SKILL.md`"},
	{`(?m)^uri skill://selenium-flow/references/.*\n`, ``, "`skill://selenium-flow/references/PAGE.md`"},
	{` SESSION_TTL\b`, ``, "`SESSION_TTL`"},
	{` APPS_ENABLED\b`, ``, "`APPS_ENABLED`"},
	{` --grid-fast-path:string`, ``, "`--grid-fast-path`"},
	{`(?m)^setting grid.fast_path .*\n`, ``, "`grid.fast_path`"},
	{`(?m)^tool save_flow gives .*\n`, ``, "`save_flow`"},
}

// respelled are the same to a program, and differ only in how they are listed.
var respelled = strings.NewReplacer(
	// The route has become a tool's too.
	"\nPOST /schedules/{name}/runs ", "\ntool run_schedule ",
	"--allow:stringSlice", "--allow:stringArray",
)

// testdata/names.txt can be edited. A release's copy of it never is.
func TestEveryReleasedNameWorksOrHasItsUpgradeStep(t *testing.T) {
	changelog, err := os.ReadFile(harness.InModule(t, "docs/changelog.md"))
	must(t, err)
	lists, err := filepath.Glob("testdata/*.names.txt")
	must(t, err)
	now, unused := served(t), slices.Clone(upgrades)
	for _, list := range lists {
		released, err := os.ReadFile(list)
		must(t, err)
		text := respelled.Replace(string(released))
		for _, upgrade := range upgrades {
			if was := regexp.MustCompile(upgrade[0]); was.MatchString(text) && strings.Contains(string(changelog), upgrade[2]) {
				text = was.ReplaceAllString(text, upgrade[1])
				unused = slices.DeleteFunc(unused, func(other [3]string) bool { return other == upgrade })
			}
		}
		for _, broken := range breaks(parseNames(text), now) {
			t.Errorf("%s: %s, with no upgrade step", list, broken)
		}
	}
	for _, upgrade := range unused {
		t.Errorf("no release has %s, or the changelog lacks %s", upgrade[0], upgrade[2])
	}
}
