package site_test

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"selenium-flow/tests/harness"
)

// reworded gives what the site makes of each message.
func reworded(t *testing.T, messages []string) (texts []string) {
	t.Helper()
	program, err := exec.Command(harness.InModule(t, "node_modules/.bin/esbuild"), harness.InModule(t, "site/test/reword.ts"), "--bundle").Output()
	if err != nil {
		t.Fatal(err)
	}
	given, _ := json.Marshal(messages)
	node := exec.Command("node")
	node.Stdin = bytes.NewReader(slices.Concat([]byte("const messages = "), given, []byte(";"), program))
	output, err := node.Output()
	if err != nil || json.Unmarshal(output, &texts) != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return texts
}

// sentencesIn finds the texts in a folder's code that are sentences, with X for each value.
func sentencesIn(t *testing.T, folder string) (all []string) {
	t.Helper()
	sentence, verb := regexp.MustCompile(`^[A-Z].* .*\.$`), regexp.MustCompile(`%[-.\d]*[a-z]`)
	err := filepath.WalkDir(harness.InModule(t, folder), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if literal, is := node.(*ast.BasicLit); is {
				if text, _ := strconv.Unquote(literal.Value); sentence.MatchString(text) {
					all = append(all, verb.ReplaceAllString(text, "X"))
				}
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestMessagesAreRewordedForPeople(t *testing.T) {
	t.Parallel()
	examples := map[string]string{
		"The browser was ended, by end_browser or by an open_session that replaced it.":                "The browser was ended, or another took its place.",
		"No element matched css #stock within 0 s. Use outline to see what is there.":                  "No element matched css #stock.",
		"The element is hidden, so it shows no text. outline says what reveals it.":                    "The element is hidden, so it shows no text.",
		`That was in the new tab t2, which is now current; tab(action="close") goes back.`:             "That was in the new tab t2, which is now current.",
		"allowed_urls has too many entries.":                                                           "The list of origins has too many entries.",
		`No element matched css #fill_form within 5 s. The nearest are: button "save_flow"; link "a".`: `No element matched css #fill_form within 5 s. The nearest are: button "save_flow"; link "a".`,
	}
	given := slices.Collect(maps.Keys(examples))
	for i, text := range reworded(t, given) {
		want(t, given[i], text, examples[given[i]])
	}

	var messages []string
	for _, folder := range []string{"shared/browsing", "shared/flows/run", "shared/flows/schedule", "shared/flows/recorded", "shared/flows/library", "shared/files", "shared/secrets"} {
		messages = append(messages, sentencesIn(t, folder)...)
	}
	forAgents := regexp.MustCompile(`\b(open|end|read|extract|fill|press|execute|save|run|get|cancel|keep|await|upload|wait|request|delete)_[a-z_]+|\b(flow|workspace|run|secret|session)://|\b(GET|POST|PUT|DELETE) /|\w\(\w+=`)
	want(t, "there are messages", len(messages) > 200, true)
	for _, text := range reworded(t, messages) {
		if forAgents.MatchString(text) {
			t.Errorf("a person would read: %s", text)
		}
	}
}
