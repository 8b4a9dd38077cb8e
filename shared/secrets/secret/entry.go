package secret

import "selenium-flow/shared/fault"

// Entry is what anyone may know of a secret.
type Entry struct {
	Name           string               `json:"name" scrub:"-"`
	Keys           []string             `json:"keys" scrub:"-"`
	Description    string               `json:"description"`
	AllowedURLs    []string             `json:"allowed_urls" scrub:"-" doc:"The origins where it may be typed."`
	Restricted     bool                 `json:"restricted" doc:"Whether it lists any."`
	Source         string               `json:"source" scrub:"-" doc:"secrets_manager, filesystem or config."`
	Rejected       []string             `json:"allowed_urls_rejected,omitempty" scrub:"-" doc:"Entries that name no one origin."`
	Refused        string               `json:"refused,omitempty" scrub:"-" doc:"Why it cannot be used."`
	Origins        []Place              `json:"origins" scrub:"-" doc:"Where it is defined; a later place overlays an earlier."`
	KeySources     map[string]KeySource `json:"key_sources" scrub:"-"`
	KeysUnresolved []Unresolved         `json:"keys_unresolved,omitempty" scrub:"-"`
	InlineKeys     []string             `json:"inline_keys,omitempty" scrub:"-" doc:"Keys whose values are written in the settings file."`
	Unmasked       []string             `json:"unmasked,omitempty" scrub:"-" doc:"Keys whose values are not scrubbed."`
}

// Unresolved is a key that cannot be typed.
type Unresolved struct {
	Key    string `json:"key"`
	Reason string `json:"reason"`
}

// Entry describes the secret. anySite is the setting secrets.allow_any_site.
func (s Secret) Entry(anySite bool) Entry {
	e := Entry{
		Name: s.Name, Keys: s.keyNames(), Description: fault.Clip(s.Description, 4*MaxDescription), Restricted: len(s.Allowed) > 0,
		Source: s.Places[len(s.Places)-1].Source, Refused: s.refusal(anySite), Origins: s.Places, KeySources: map[string]KeySource{},
	}
	e.AllowedURLs, e.Rejected, _ = s.leash()
	for _, name := range e.Keys {
		key := s.Keys[name]
		e.KeySources[name] = key.Source
		if problem := s.problem(name); problem != "" {
			e.KeysUnresolved = append(e.KeysUnresolved, Unresolved{name, problem})
		}
		if key.Source.From == FromValue {
			e.InlineKeys = append(e.InlineKeys, name)
		}
		if key.Unmasked {
			e.Unmasked = append(e.Unmasked, name)
		}
	}
	return e
}
