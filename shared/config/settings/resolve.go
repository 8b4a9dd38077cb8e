package settings

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// rawValue is one value as a user wrote it, and where.
type rawValue struct {
	key    Key
	text   string
	source Source
	place  string
}

// Resolve lays the file, the environment and the flags over the defaults, in
// that order. flags holds text by Key.Flag. Blank text is unset, and a bad value
// is an error even where a stronger layer replaces it. The error lists every
// bad value by key and place, and quotes none.
func Resolve(getenv func(string) string, flags map[string]string) (Document, error) {
	var all []rawValue
	fileKey, _ := lookup(configFileKey)
	if path := cmp.Or(strings.TrimSpace(flags[fileKey.Flag()]), strings.TrimSpace(getenv(fileKey.Env()))); path != "" {
		var err error
		if all, err = readFile(path); err != nil {
			return Document{}, err
		}
	}
	var problems []error
	for _, key := range keys {
		if key.FormerEnv != "" && strings.TrimSpace(getenv(key.FormerEnv)) != "" {
			problems = append(problems, fmt.Errorf("the environment variable %s is now %s: rename it", key.FormerEnv, key.Env()))
		}
		all = append(all, rawValue{key, getenv(key.Env()), FromEnv, "the environment variable " + key.Env()})
		all = append(all, rawValue{key, flags[key.Flag()], FromArgs, "the flag --" + key.Flag()})
	}

	d := Defaults()
	for _, g := range all {
		text := strings.TrimSpace(g.text)
		if text == "" {
			continue
		}
		err := g.key.set(&d.Values, text)
		if !utf8.ValidString(text) {
			err = errors.New("it accepts only UTF-8 text")
		}
		if err != nil {
			problems = append(problems, fmt.Errorf("bad value for %s in %s: %w", g.key.Name, g.place, err))
		}
		d.Sources[g.key.Name] = g.source
	}
	if err := cmp.Or(errors.Join(problems...), d.Values.OIDC.check()); err != nil {
		return Document{}, err
	}
	d.Values.Secrets.readEnv(getenv)
	return d, nil
}

const mask = "***"

var urlCredentials = regexp.MustCompile(`://[^/\s"]*@`)

// Shown is a key's value, fit for display: empty when unset, and with sensitive
// values and the credentials of URLs masked.
func (d Document) Shown(key Key) string {
	text := cmp.Or(key.get(&d.Values), key.Default)
	if key.Sensitive && text != "" {
		return mask
	}
	return urlCredentials.ReplaceAllString(text, "://"+mask+"@")
}
