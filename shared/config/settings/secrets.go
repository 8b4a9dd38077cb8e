package settings

import (
	"errors"
	"path/filepath"
	"strings"
)

// Secrets says where secrets come from, beside Secrets Manager.
type Secrets struct {
	// Dirs are absolute.
	Dirs         []string               `json:"dirs,omitempty"`
	Entries      map[string]SecretEntry `json:"entries,omitempty"`
	AllowAnySite bool                   `json:"allow_any_site"`
}

const secretEntriesKey = "secrets.entries"

var secretsKeys = []Key{
	{
		Name: "secrets.dirs", Doc: "Directories of secrets as `<name>/<key>` files, with colons between; the first with a name wins",
		field: field{
			several: true, set: setSecretDirs,
			get: func(v *Values) string { return strings.Join(v.Secrets.Dirs, ":") },
		},
	},
	{
		Name: secretEntriesKey, Sensitive: true, Doc: "Secrets by name, each with description, allowed_urls and keys; in the file only",
		field: field{set: setSecretEntries, get: secretEntryNames},
	},
	{
		Name: "secrets.allow_any_site", Default: "false", Doc: "Let a secret that has no allowed_urls be typed on any site",
		field: text(func(v *Values) *bool { return &v.Secrets.AllowAnySite }, boolean),
	},
}

func setSecretDirs(v *Values, text string) error {
	v.Secrets.Dirs = nil
	for _, dir := range strings.FieldsFunc(text, func(r rune) bool { return r == ':' || r == ',' }) {
		if dir = strings.TrimSpace(dir); dir == "" {
			continue
		}
		dir, err := filepath.Abs(dir)
		if err != nil {
			return err
		}
		v.Secrets.Dirs = append(v.Secrets.Dirs, dir)
	}
	if n := len(v.Secrets.Dirs); n == 0 || n > 32 {
		return errors.New("it accepts from 1 to 32 directories, with colons between")
	}
	return nil
}
