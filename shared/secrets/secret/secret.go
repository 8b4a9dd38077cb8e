// Package secret holds the rules for secrets: their names, where each may be
// typed, and which values a call must hide.
//
// Each call has a Shield, which learns the server's secrets, the origins that the call visits and
// the values typed in its session. Those are kept encrypted on the session's item, so that
// another process can hide a value that has since changed. A result's field is scrubbed unless it
// is tagged scrub:"-", and an error's argument unless it is a fault.Own.
package secret

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"selenium-flow/shared/fault"
	"selenium-flow/shared/text/names"
)

// The limits on one secret.
const (
	MaxValue       = 16 << 10
	MaxKeys        = 50
	MaxOrigins     = 100
	MaxDescription = 1000
)

// Ref names one value.
type Ref struct {
	Name string `json:"name" required:"true"`
	Key  string `json:"key" required:"true"`
}

// Validate trims the name and the key, and says which rule they break.
func (r *Ref) Validate() (err error) {
	if r.Name, err = names.Secret(r.Name); err == nil {
		r.Key, err = names.SecretKey(r.Key)
	}
	if err != nil {
		return errors.New(strings.TrimSuffix(fault.From(err).Text, " Choose one that fits.") + " secret://secrets lists the names and keys")
	}
	return nil
}

// The sources of a secret, and of a key.
const (
	FromStore     = "secrets_manager"
	FromDirectory = "filesystem"
	FromConfig    = "config"

	FromFile  = "file"
	FromEnv   = "env"
	FromValue = "value"
)

// Secret is a named set of values, and the leash on them.
type Secret struct {
	Name, Description string
	// Allowed holds the leash's entries as they were written.
	Allowed []string
	Keys    map[string]Key
	// Places are where it is defined; a later one overlays an earlier.
	Places []Place
	// Broken says why its source could not be read.
	Broken string
}

// Key is one value of a secret.
type Key struct {
	Value  string
	Source KeySource
	// Unmasked leaves it out of the scrub.
	Unmasked bool
	// Problem says why there is no value.
	Problem string
}

// Place is somewhere that defines a secret.
type Place struct {
	Source   string `json:"source"`
	Location string `json:"location"`
}

// KeySource is where a value is read from.
type KeySource struct {
	From string `json:"from"`
	Path string `json:"path,omitempty"`
	Name string `json:"name,omitempty" doc:"The environment variable."`
}

func (s Secret) keyNames() []string { return append([]string{}, slices.Sorted(maps.Keys(s.Keys))...) }

// problem says why a key cannot be typed, if it cannot.
func (s Secret) problem(key string) string {
	k := s.Keys[key]
	if _, err := names.SecretKey(key); err != nil {
		return "its name is not 1 to 64 letters, digits, dots, underscores or hyphens"
	}
	if k.Problem != "" {
		return k.Problem
	}
	if err := CheckValue(key, k.Value); err != nil {
		return err.Error()
	}
	return ""
}

// CheckValue says why a key cannot hold a value. It never quotes the value.
func CheckValue(key, value string) error {
	switch {
	case strings.TrimSpace(value) == "":
		return errors.New("it is empty")
	case len(value) > MaxValue:
		return fmt.Errorf("it is longer than %d KiB", MaxValue>>10)
	case IsTOTP(key):
		_, err := ParseTOTP(value)
		return err
	}
	return nil
}

// Usable returns a key's value, or the refusal to type it on any page.
func (s Secret) Usable(key string, anySite bool) (Key, error) {
	if why := s.refusal(anySite); why != "" {
		return Key{}, fault.New(fault.Invalid, "Secret %s cannot be used: %s. The operator must mend it.", fault.Own(s.Name), fault.Own(why))
	}
	k, found := s.Keys[key]
	if !found {
		return Key{}, fault.New(fault.Invalid, "Secret %s has no key %s. Use one of: %s.", fault.Own(s.Name), fault.Own(key), fault.Own(strings.Join(s.keyNames(), ", ")))
	}
	if problem := s.problem(key); problem != "" {
		return Key{}, fault.New(fault.Invalid, "Key %s of secret %s cannot be used: %s. The operator must mend it.", fault.Own(key), fault.Own(s.Name), fault.Own(problem))
	}
	return k, nil
}

// refusal says why none of its keys can be used, if so.
func (s Secret) refusal(anySite bool) string {
	_, _, problem := s.leash()
	switch {
	case s.Broken != "":
		return s.Broken
	case problem != "":
		return "its " + problem
	case len(s.Keys) == 0:
		return "it has no keys"
	case len(s.Keys) > MaxKeys:
		return fmt.Sprintf("it has more than %d keys", MaxKeys)
	case len(s.Allowed) == 0 && !anySite:
		return "it has no allowed_urls, which lists the origins where it may be typed, and secrets.allow_any_site is off"
	}
	return ""
}
