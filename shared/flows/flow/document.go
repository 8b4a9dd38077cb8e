// Package flow holds the rules of a flow's document: how it is read and checked,
// how its parameters reach its steps, and which pages it applies to.
//
// Conditions are Starlark, which adds 1 MB to a function where expr added 15. Parameters are
// checked by santhosh-tekuri/jsonschema, because it also checks formats.
package flow

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"selenium-flow/shared/api/registry"
)

// DefaultTimeout is the timeout of a flow that states none.
const DefaultTimeout = 120 * time.Second

// These keep a flow's summary, and a run's record, within one item of the table.
const (
	maxDescription = 4000
	maxNote        = 2000
	maxID          = 200
	maxParameters  = 32 << 10
)

// Document is as much of a flow as could be read. What had the wrong shape is left
// at its zero value, and Check and Runnable report it.
type Document struct {
	Description string
	Parameters  Parameters
	Steps       []Step
	// Count includes the steps inside loops.
	Count   int
	Timeout time.Duration
	Scope

	root, outputs *value
	// used has the ids of the steps whose results are referred to.
	used map[string]bool
	// misshapen keeps the flow from running, and flawed only from being saved. doubtful is only worth a look.
	misshapen, flawed, doubtful Problems
}

var documentKeys = []string{"name", "description", "parameters", "steps", "outputs", "timeout", "sites", "paths", "tags"}

func newDocument(root *value) *Document {
	d := &Document{root: root, Timeout: DefaultTimeout}
	d.Description = d.text(nil, root, "description", maxDescription)
	d.readParameters()
	d.readScope()
	d.findCutValues()
	if timeout := root.get("timeout"); timeout.given() {
		seconds, err := strconv.ParseInt(strings.TrimSuffix(strings.TrimSpace(timeout.scalar), ".0"), 10, 32)
		if err != nil || seconds < 1 {
			d.misshapen.add(nil, root.where("timeout"), "timeout must be a whole number of seconds, at least 1.")
		} else {
			d.Timeout = time.Duration(seconds) * time.Second
		}
	}
	d.Steps = d.readSteps(nil, root, 0)
	// 0.1.0 passed over a key that it did not know, so a flow that it stored runs whatever this holds.
	before := len(d.misshapen)
	d.outputs = d.readValues(nil, root, "outputs")
	d.flawed, d.misshapen = append(d.flawed, d.misshapen[before:]...), d.misshapen[:before]
	d.findUsedResults()
	return d
}

// StatesTimeout reports whether Timeout is the flow's own.
func (d *Document) StatesTimeout() bool { return d.root.get("timeout").given() }

// UsesResult reports whether anything refers to the result of the step with that id.
func (d *Document) UsesResult(id string) bool { return d.used[id] }

func (d *Document) findUsedResults() {
	d.used = map[string]bool{}
	note := func(r reference) {
		if len(r) > 1 && r[0] == results {
			d.used[r[1]] = true
		}
	}
	d.referencesIn(d.outputs, note)
	for step := range d.All() {
		d.referencesOf(step, note)
	}
}

// text reads an optional string.
func (d *Document) text(step *Step, in *value, key string, limit int) string {
	v := in.get(key)
	switch v.makeText(); {
	case !v.given():
	case v.kind != text:
		d.flawed.add(step, in.where(key), "%s must be a string; put it in quotes.", key)
	case utf8.RuneCountInString(v.scalar) > limit:
		d.flawed.add(step, in.where(key), "%s is over the limit of %d characters. Shorten it.", key, limit)
	default:
		return v.scalar
	}
	return ""
}

// Content is a document as JSON.
type Content struct {
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters" doc:"A JSON Schema object."`
	Steps       json.RawMessage `json:"steps" doc:"As flow://schema describes them."`
	Outputs     json.RawMessage `json:"outputs,omitempty" doc:"What a run gives, by name."`
	Timeout     int             `json:"timeout,omitempty" doc:"Seconds, if the flow states it."`
	Scope
}

// Content has a list of steps and an object of parameters, whatever was stored. Saved
// again, it sends the same values.
func (d *Document) Content(tools *registry.Registry) Content {
	c := Content{Description: d.Description, Parameters: d.Parameters.Schema, Steps: json.RawMessage("[]"), Outputs: d.outputs.json(), Scope: d.Scope}
	if d.root.get("steps").is(list) {
		c.Steps = stepsAsWritten(d.root.get("steps"), d.Steps, tools).json()
	}
	if d.StatesTimeout() {
		c.Timeout = int(d.Timeout / time.Second)
	}
	return c
}

// SecretUse says which steps, from 1, name a secret.
type SecretUse struct {
	Name  string `json:"name"`
	Steps []int  `json:"steps"`
}

// Secrets lists the secrets that the steps name, in order of first use.
func (d *Document) Secrets() []SecretUse {
	var uses []SecretUse
	for step := range d.All() {
		for _, secret := range step.secrets() {
			name := secret.get("name")
			if !name.is(text) {
				continue
			}
			use := SecretUse{Name: strings.TrimSpace(name.scalar)}
			i := slices.IndexFunc(uses, func(u SecretUse) bool { return u.Name == use.Name })
			if i < 0 {
				i, uses = len(uses), append(uses, use)
			}
			uses[i].Steps = slices.Compact(append(uses[i].Steps, step.N))
		}
	}
	return uses
}

// Scripts lists those that its steps run in the page, as they are written.
func (d *Document) Scripts() (scripts []string) {
	for step := range d.All() {
		if script := step.args.get("script"); script.given() {
			scripts = append(scripts, script.scalar)
		}
	}
	return scripts
}

// secret is the step's argument of that name, taken out of a string of JSON as a tool would.
func (s Step) secret() *value { return unwrap(s.args.get("secret")) }

// secrets has that one, those of a form's fields, and the one that auth names.
func (s Step) secrets() []*value {
	all := []*value{s.secret()}
	if auth := s.args.get("auth"); auth.given() {
		all = append(all, &value{kind: mapping, members: []member{{name: "name", value: auth}}})
	}
	if fields := s.args.get("fields"); fields.is(list) {
		for _, field := range fields.items {
			all = append(all, unwrap(field.get("secret")))
		}
	}
	return all
}

func unwrap(v *value) *value {
	if v.is(text) && json.Valid([]byte(v.scalar)) {
		if inner, err := readJSON([]byte(v.scalar)); err == nil && inner.kind == mapping {
			inner.walk(func(part *value) { part.Position = v.Position })
			return inner
		}
	}
	return v
}

// Uses gives, for each parameter, the steps that refer to it, counted from 0.
func (d *Document) Uses() map[string][]int {
	uses := map[string][]int{}
	for _, name := range d.Parameters.Names {
		uses[name] = []int{}
	}
	for step := range d.All() {
		d.referencesOf(step, func(r reference) {
			if steps, declared := uses[r[0]]; declared && !slices.Contains(steps, step.N-1) {
				uses[r[0]] = append(steps, step.N-1)
			}
		})
	}
	return uses
}

// referencesOf visits those of the step's own keys, and not those of the steps inside it.
func (d *Document) referencesOf(s Step, visit func(reference)) {
	_, while := s.while()
	for _, written := range []*value{s.when, while} {
		if written == nil {
			continue
		}
		if c, err := parseCondition(written.scalar, d.Parameters); err == nil {
			for _, r := range c.references {
				visit(r)
			}
		}
	}
	for _, v := range []*value{s.condition, s.args, s.was, s.given, s.collect} {
		d.referencesIn(v, visit)
	}
}

func (d *Document) referencesIn(v *value, visit func(reference)) {
	v.walk(func(part *value) {
		for name := range part.names() {
			if r := d.Parameters.parseReference(name); r != nil {
				visit(r)
			}
		}
	})
}
