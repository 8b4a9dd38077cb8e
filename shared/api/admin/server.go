package admin

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/browsing/options"
	"selenium-flow/shared/config/settings"
)

// serverRoutes are about the server as a whole: its settings and its Grid.
func (p Parts) serverRoutes() routes {
	return routes{
		reads: []registry.Resource{
			read("/settings", func(ctx context.Context, _ registry.Call, _ variables) (Settings, error) { return p.settings(ctx) }),
			read("/grid", p.grid),
		},
		changes: []registry.Row{
			change(http.MethodPut, "/settings/{key}", "setting.change", func(ctx context.Context, _ registry.Call, in putSettingArgs) (Settings, error) {
				return p.changeSetting(ctx, in.oneSetting, in.Value)
			}),
			change(http.MethodDelete, "/settings/{key}", "setting.reset", func(ctx context.Context, _ registry.Call, in oneSetting) (Settings, error) {
				return p.changeSetting(ctx, in, "")
			}),
		},
	}
}

type oneSetting struct {
	Key      string `json:"key" required:"true" max:"100"`
	Revision string `json:"revision" max:"64"`
}

type putSettingArgs struct {
	oneSetting
	Value string `json:"value" required:"true" max:"16384"`
}

// Settings has every key, by the first part of its name.
type Settings struct {
	Sections []Section `json:"sections"`
	// Changed is in the answer to a change, and false if the setting was so already.
	Changed *bool `json:"changed,omitempty"`
}

// Section is a part of Settings.
type Section struct {
	Name     string    `json:"name"`
	Settings []Setting `json:"settings"`
}

// Setting has no Value if it is unset or sensitive. A sensitive one has Set.
type Setting struct {
	Key    string          `json:"key"`
	Value  *string         `json:"value"`
	Source settings.Source `json:"source"`
	Set    *bool           `json:"set,omitempty"`
	// Otherwise says what applies while it is unset, if anything does.
	Otherwise string `json:"otherwise,omitempty"`
	Doc       string `json:"doc"`
	Editable  bool   `json:"editable"`
	Revision  string `json:"revision"`
}

var whileUnset = map[string]string{
	"session.browser": "Chrome", "session.version": "the latest", "session.width": "the browser's own", "session.height": "the browser's own",
	"session.page_load_timeout": strconv.Itoa(options.Settings{}.PageLoadSeconds()), "session.script_timeout": strconv.Itoa(options.Settings{}.ScriptSeconds()),
}

func (p Parts) settings(ctx context.Context) (all Settings, err error) {
	document, revision, err := p.Overrides.ReadRevisions(ctx)
	if err != nil {
		return all, err
	}
	for _, key := range settings.Keys() {
		shown := Setting{Key: key.Name, Value: ifSet(document.Shown(key)), Source: document.Sources[key.Name], Otherwise: whileUnset[key.Name], Doc: key.Doc, Editable: key.Overridable(), Revision: revision(key)}
		section, _, nested := strings.Cut(key.Name, ".")
		if !nested {
			section = "server"
		}
		// Capabilities may hold a proxy's password. The tokens reach no function as settings.
		if key.Sensitive || key.Name == "session.capabilities" {
			shown.Value, shown.Set = nil, new(shown.Value != nil || section == "auth" && !document.Values.Auth.Off)
		}
		i := slices.IndexFunc(all.Sections, func(s Section) bool { return s.Name == section })
		if i < 0 {
			i, all.Sections = len(all.Sections), append(all.Sections, Section{Name: section})
		}
		all.Sections[i].Settings = append(all.Sections[i].Settings, shown)
	}
	return all, nil
}

func (p Parts) changeSetting(ctx context.Context, in oneSetting, text string) (Settings, error) {
	changed, err := p.Overrides.Change(ctx, in.Key, text, in.Revision)
	if err != nil {
		return Settings{}, err
	}
	all, err := p.settings(ctx)
	all.Changed = &changed
	return all, err
}
