// Package names holds the rule for the names that callers choose.
package names

import (
	"regexp"
	"slices"
	"strings"

	"selenium-flow/shared/fault"
)

var pattern = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$`)

// Workspace returns the trimmed name, or says which rule it breaks.
func Workspace(name string) (string, error) {
	return check("workspace", name, "global", "stdio")
}

// Session returns the trimmed name, or says which rule it breaks.
func Session(name string) (string, error) {
	return check("session", name, notSessions...)
}

// notSessions are the names of resources, so session://<name> would be taken for one of those.
var notSessions = []string{"current", "downloads", "console", "network", "files", "site-data"}

// Key returns the trimmed name, or says which rule it breaks. It names the key's own session too.
func Key(name string) (string, error) {
	return check("key", name, append([]string{"admin", "default"}, notSessions...)...)
}

// Flow returns the trimmed name, or says which rule it breaks.
func Flow(name string) (string, error) { return check("flow", name) }

// Schedule returns the trimmed name, or says which rule it breaks.
func Schedule(name string) (string, error) { return check("schedule", name) }

func check(what, name string, reserved ...string) (string, error) {
	name = strings.TrimSpace(name)
	if !pattern.MatchString(name) {
		return "", fault.New(fault.Invalid,
			"A %s name is 1 to 64 letters, digits, dots, underscores or hyphens, and starts with a letter or digit. Choose one that fits.", what)
	}
	if slices.Contains(reserved, name) {
		return "", fault.New(fault.Invalid,
			"That %s name is reserved. Choose any name but %s.", what, strings.Join(reserved, ", "))
	}
	return name, nil
}
