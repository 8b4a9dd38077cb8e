// Package settings resolves the server's settings from their defaults, a file,
// the environment and flags, and remembers where each value came from.
package settings

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"time"

	"selenium-flow/shared/browsing/options"
)

// Values holds every setting, checked and typed.
type Values struct {
	ConfigFile string     `json:"config_file,omitempty"`
	Host       string     `json:"host"`
	Port       int        `json:"port"`
	LogLevel   slog.Level `json:"log_level"`
	// RoutePrefix is empty, or starts with a slash and does not end with one.
	RoutePrefix string `json:"route_prefix"`
	// PublicBaseURL is empty, or absolute with no trailing slash.
	PublicBaseURL string `json:"public_base_url"`

	// The credentials are never serialised: functions fetch them as secrets.
	Auth struct {
		Token      string `json:"-"`
		AdminToken string `json:"-"`
		LinkKey    string `json:"-"`
		// Off lets every caller in. No key sets it, so that a stray file or
		// variable cannot open a server.
		Off bool `json:"off"`
	} `json:"auth"`
	Grid struct {
		// URL may hold credentials.
		URL string `json:"url"`
	} `json:"grid"`
	Workspace struct {
		TTL time.Duration `json:"ttl"`
	} `json:"workspace"`
	Session struct {
		Defaults   options.Settings `json:"defaults"`
		MaxWaiters int              `json:"max_waiters"`
		KeepAlive  time.Duration    `json:"keep_alive"`
		SubTTL     time.Duration    `json:"sub_ttl"`
	} `json:"session"`
	MCP struct {
		AnswerWithin time.Duration `json:"answer_within"`
		Apps         bool          `json:"apps"`
	} `json:"mcp"`
	Files      Files      `json:"files"`
	Secrets    Secrets    `json:"secrets"`
	Capture    Capture    `json:"capture"`
	Navigation Navigation `json:"navigation"`
	Runs       Runs       `json:"runs"`
	Webhooks   Webhooks   `json:"webhooks"`
	Site       Site       `json:"site"`
	Live       Live       `json:"live"`
	Recording  Recording  `json:"recording"`
	OIDC       OIDC       `json:"oidc"`
	OAuth      OAuth      `json:"oauth"`
	Assistant  Assistant  `json:"assistant"`
	Stack      Stack      `json:"stack"`
}

// Source is the layer that gave a setting its value.
type Source string

// The layers, from the weakest to the strongest.
const (
	FromDefault Source = "default"
	FromFile    Source = "file"
	FromEnv     Source = "env"
	FromArgs    Source = "args"
)

// Document is the resolved settings, with the source of each by its key's name.
type Document struct {
	Values  Values            `json:"values"`
	Sources map[string]Source `json:"sources"`
}

// Defaults is the document that results when nothing is set.
func Defaults() Document {
	d := Document{Sources: map[string]Source{}}
	for _, key := range keys {
		d.Sources[key.Name] = FromDefault
		if key.Default == "" {
			continue
		}
		if err := key.set(&d.Values, key.Default); err != nil {
			panic(fmt.Sprintf("the default of %s: %v", key.Name, err))
		}
	}
	return d
}

// Write saves the document for the functions, readable by its owner alone. It
// leaves out the tokens and the link key.
func (d Document) Write(path string) error {
	data, err := json.Marshal(d)
	if err != nil {
		return fmt.Errorf("encoding the settings: %w", err)
	}
	if err := os.WriteFile(path, data, 0o600); err != nil {
		return fmt.Errorf("saving the settings: %w", err)
	}
	return nil
}

// The keys whose values a deployment cannot save ahead of time, because AWS
// chooses them or they are secret.
const (
	gridURLKey   = "grid.url"
	publicURLKey = "public_base_url"
)

// Read loads what Write saved. The variables of grid.url and public_base_url
// fill those keys where the file leaves them unset.
func Read(path string) (Document, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return Document{}, fmt.Errorf("reading the resolved settings: %w", err)
	}
	d := Defaults()
	if err := json.Unmarshal(data, &d); err != nil {
		return Document{}, fmt.Errorf("decoding the resolved settings in %s: %w", path, err)
	}
	for _, name := range []string{gridURLKey, publicURLKey} {
		key, _ := lookup(name)
		if text := strings.TrimSpace(os.Getenv(key.Env())); text != "" && key.get(&d.Values) == "" {
			if err := key.set(&d.Values, text); err != nil {
				return Document{}, fmt.Errorf("bad value for %s in the environment variable %s: %w", name, key.Env(), err)
			}
			d.Sources[name] = FromEnv
		}
	}
	return d, nil
}
