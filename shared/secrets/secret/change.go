package secret

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"selenium-flow/shared/fault"
	"selenium-flow/shared/text/names"
)

// Change creates a secret or alters it. What it leaves nil stays as it is.
type Change struct {
	Description *string   `json:"description,omitempty"`
	AllowedURLs *[]string `json:"allowed_urls,omitempty"`
	// Keys sets values, and removes the keys that are null.
	Keys     map[string]*string `json:"keys,omitempty"`
	Unmasked *[]string          `json:"unmasked,omitempty"`
}

func refuse(format string, args ...any) (Secret, error) {
	return Secret{}, fault.New(fault.Invalid, "Nothing was changed: "+format, args...)
}

// Apply returns the changed secret. A change that would let a value reach a new
// place must supply that value, so that one who may change secrets cannot read them.
func (c Change) Apply(was Secret, anySite bool) (Secret, error) {
	s := Secret{Name: was.Name, Description: was.Description, Allowed: was.Allowed, Places: was.Places, Keys: map[string]Key{}}
	maps.Copy(s.Keys, was.Keys)
	if c.Description != nil {
		if s.Description = strings.TrimSpace(*c.Description); utf8.RuneCountInString(s.Description) > MaxDescription {
			return refuse("a description is at most %d characters. Shorten it.", MaxDescription)
		}
	}
	if c.AllowedURLs != nil {
		s.Allowed = *c.AllowedURLs
	}
	origins, err := Origins(s.Allowed)
	switch {
	case err != nil:
		return refuse("%v.", err)
	case len(origins) == 0 && !anySite:
		return refuse("a secret needs allowed_urls, the origins where it may be typed, such as https://example.com.")
	}
	s.Allowed = origins

	for _, name := range slices.Sorted(maps.Keys(c.Keys)) {
		value := c.Keys[name]
		if value == nil {
			delete(s.Keys, name)
			continue
		}
		if checked, _ := names.SecretKey(name); checked != name || name == "" {
			return refuse("a key's name is 1 to 64 letters, digits, dots, underscores or hyphens, and starts with a letter or digit.")
		}
		if err := CheckValue(name, *value); err != nil {
			return refuse("key %s cannot be used: %v.", name, err)
		}
		s.Keys[name] = Key{Value: *value, Source: KeySource{From: FromStore}, Unmasked: was.Keys[name].Unmasked}
	}
	if len(s.Keys) == 0 || len(s.Keys) > MaxKeys {
		return refuse(`a secret has from 1 to %d keys, such as {"keys": {"password": "..."}}.`, MaxKeys)
	}
	if c.Unmasked != nil {
		if slices.ContainsFunc(*c.Unmasked, func(name string) bool { _, ok := s.Keys[name]; return !ok }) {
			return refuse("unmasked names a key that the secret does not have. Its keys are %s.", strings.Join(s.keyNames(), ", "))
		}
		for name, key := range s.Keys {
			key.Unmasked = slices.Contains(*c.Unmasked, name)
			s.Keys[name] = key
		}
	}
	if missing := c.unsupplied(was, s); len(missing) > 0 {
		return refuse("adding an origin takes every value again, and unmasking a key takes its value. Give %s too.", strings.Join(missing, ", "))
	}
	return s, nil
}

// unsupplied lists the keys that the change would expose further without supplying them.
func (c Change) unsupplied(was, is Secret) []string {
	before, _, _ := was.leash()
	wider := was.Broken != "" || len(is.Allowed) == 0 && len(was.Allowed) > 0 ||
		slices.ContainsFunc(is.Allowed, func(origin string) bool { return !slices.Contains(before, origin) })
	return slices.DeleteFunc(is.keyNames(), func(name string) bool {
		return c.Keys[name] != nil || !wider && (was.Keys[name].Unmasked || !is.Keys[name].Unmasked)
	})
}
