package schedule

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/options"
	"selenium-flow/shared/flows/migrate"
	"selenium-flow/shared/flows/run"
	"selenium-flow/shared/flows/when"
)

// Definition is what a caller saves.
type Definition struct {
	Flow      string                     `json:"flow" required:"true"`
	Params    map[string]json.RawMessage `json:"params,omitempty" doc:"Text may hold ${run.date}, ${run.date-1d} or ${run.month-1m}."`
	When      string                     `json:"when" required:"true" doc:"Such as 0 8 * * MON-FRI, rate(2 hours) or at(2030-01-31T08:00:00)."`
	Timezone  string                     `json:"timezone" default:"UTC" doc:"Such as Europe/Berlin."`
	Enabled   bool                       `json:"enabled" default:"true"`
	SiteData  bool                       `json:"site_data" default:"false" doc:"Start each run with a copy of your saved sign-ins."`
	Profile   string                     `json:"profile,omitempty" doc:"Or with this profile."`
	Webhook   string                     `json:"webhook,omitempty" doc:"URL that gets each report in a signed POST."`
	Record    bool                       `json:"record,omitempty"`
	KeepFiles bool                       `json:"keep_files,omitempty" doc:"Its downloads, in Files."`
	KeepRows  bool                       `json:"keep_rows,omitempty" doc:"In Files, as CSV."`
	Repair    bool                       `json:"repair,omitempty" doc:"The assistant proposes a fix."`
	// Task, which only an operator saves, is run in place of a flow.
	Task *run.Task `json:"task,omitempty" argument:"-"`
	// BrowserTimezone stands for the setting timezone, whose name is taken.
	BrowserTimezone *string `json:"browser_timezone,omitempty"`
	options.Settings
}

// signedIn reports whether its runs start with sign-ins.
func (d Definition) signedIn() bool { return d.SiteData || d.Profile != "" || d.Task != nil }

// browser is what a run's browser is opened with.
func (d Definition) browser() options.Settings {
	d.Settings.Timezone = d.BrowserTimezone
	return d.Settings
}

// timed is a stored definition with its rule. Both are zero for an absent schedule.
type timed struct {
	Definition
	rule when.Rule
}

func definitionOf(plan store.Plan) (d timed, err error) {
	if plan.Definition == "" {
		return d, nil
	}
	if err := json.Unmarshal([]byte(plan.Definition), &d.Definition); err != nil {
		return d, fmt.Errorf("decode a schedule: %w", err)
	}
	migrate.Params(d.Params)
	d.rule, err = d.parse()
	d.anchor(plan.Timer)
	return d, err
}

// parse reports a bad time zone and a bad timing together.
func (d Definition) parse() (when.Rule, error) {
	zone, badZone := when.Zone(d.Timezone)
	if badZone != nil {
		zone = time.UTC
	}
	rule, badWhen := when.Parse(d.When, zone)
	return rule, errors.Join(bad("timezone", badZone), bad("when", badWhen))
}

// anchor has a rate first fire one interval after the minute in which its timer was made.
func (d *timed) anchor(timer store.Timer) {
	d.rule.Start = time.UnixMilli(timer.Made).Truncate(time.Minute).Add(d.rule.Every)
}

func (d timed) firesWith(other timed) bool {
	return d.rule.Expression == other.rule.Expression && d.Timezone == other.Timezone
}

func bad(argument string, problem error) error {
	if problem == nil {
		return nil
	}
	return fmt.Errorf("Bad argument %s: %w.", argument, problem) //nolint:revive,staticcheck // It is a sentence for the caller.
}

// paramsAt fills in the dates of a run at that time, in strings at any depth.
func (d timed) paramsAt(at time.Time) (map[string]json.RawMessage, error) {
	filled := make(map[string]json.RawMessage, len(d.Params))
	for name, raw := range d.Params {
		var err error
		if filled[name], err = withDates(raw, at.In(d.rule.Zone)); err != nil {
			return nil, err
		}
	}
	return filled, nil
}

// withDates rewrites only the strings that change, so numbers keep their digits
// and objects their order.
func withDates(raw json.RawMessage, at time.Time) (json.RawMessage, error) {
	var out []byte
	var copied int
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	for {
		before := int(decoder.InputOffset())
		token, err := decoder.Token()
		if err != nil {
			// It is valid JSON, so this is its end.
			return append(out, raw[copied:]...), nil
		}
		text, _ := token.(string)
		if !strings.Contains(text, "${") {
			continue
		}
		if text, err = when.Dates(text, at); err != nil {
			return nil, err
		}
		start := before + bytes.IndexByte(raw[before:], '"')
		out = append(append(out, raw[copied:start]...), registry.Text(text)...)
		copied = int(decoder.InputOffset())
	}
}
