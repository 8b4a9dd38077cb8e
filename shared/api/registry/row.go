// Package registry is the table from which every surface derives: a row per
// tool and per resource, with typed arguments and a typed result.
//
// An argument struct names its fields with json tags, and may add these:
//
//	doc:"..."        the description
//	default:"30"     the value when the argument is not passed
//	enum:"a,b"       the values of a string, in lower case
//	min:"0" max:"9"  a number's range, or the length of a string or list
//	required:"true"
//	language:"css"   a string's syntax, for which a flow escapes what it puts in
//	argument:"-"     the field is no argument, though it is stored or shown
//	type:"object[]"  what the schema says of a json.RawMessage
//
// A field is a string, bool, int, float64, struct, a pointer to one of those
// (nil when not passed), a slice of them, a map[string]json.RawMessage, or a
// json.RawMessage, an Either or a Named, which is handed over as written for the handler to check.
// Embedded structs are flattened. A struct with a Validate() error method has it
// called once its fields are good. Result structs use json and doc tags.
package registry

import (
	"context"
	"errors"
	"fmt"
	"path"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/secrets/secret"
)

// Call is what a handler knows beside its arguments.
type Call struct {
	Caller caller.Caller
	// AnswerBy is when the handler must have returned. Its context outlives
	// this, so that it can still settle.
	AnswerBy time.Time
	// Progress tells a waiting client what is going on. It is never nil.
	Progress func(message string)
	// Scrub returns the text with every secret in it replaced. Results and errors
	// pass through it anyway; a handler needs it for what it cuts short or stores.
	// It is never nil.
	Scrub func(text string) string
	// Shield is what Scrub hides. A handler tells it what the call has met.
	Shield *secret.Shield
	// Driver is set on a flow's step: it is the session.Driver of the run, which has the turn already.
	Driver any
	// Looks is set for a tool that only reads the page, and so may run while a person has control.
	Looks bool
	// Made is set for a call that goes into the journal. Handle completes it.
	Made *Made
}

// Route is where REST serves a row or a resource. The zero Route is MCP only.
type Route struct {
	Method string
	// Path may hold a {wildcard}, which is the argument of that name.
	Path string
	// TakesRest lets the wildcard that ends the path have slashes.
	TakesRest bool
}

var wildcard = regexp.MustCompile(`\{(\w+)\}`)

// Wildcards lists the names of the path's wildcards.
func (r Route) Wildcards() []string {
	var names []string
	for _, match := range wildcard.FindAllStringSubmatch(r.Path, -1) {
		names = append(names, match[1])
	}
	return names
}

// Pattern is the path as http.ServeMux takes it.
func (r Route) Pattern() string {
	if r.TakesRest {
		return strings.TrimSuffix(r.Path, "}") + "...}"
	}
	return r.Path
}

// Hints tell an MCP client how much care a tool needs.
type Hints struct{ ReadOnly, Destructive, Idempotent, ClosedWorld bool }

// Spec describes a tool.
type Spec struct {
	Name, Title, Description string
	Route                    Route
	Hints                    Hints
	// Step lets a flow use the tool. It implies InSession.
	Step bool
	// InSession is set if it acts in one session, which a call may name.
	InSession bool
	// Looks is set if it only reads the page, and so may run while a person has control.
	Looks bool
	// Core is set if browsing needs it. A client may ask for only those.
	Core bool
	// Audit is the audit log's name for what it does, such as flow.save. Empty is not audited.
	Audit string
	// Accepts is set if REST may answer 202, for work that goes on.
	Accepts bool
	// HTTPOnly keeps a second route to a tool's work out of MCP.
	HTTPOnly bool
	// Public lets REST serve it with no token, for a row that checks an upload token itself.
	Public bool
	// Upload names the base64 argument that REST also takes as a multipart file
	// part, whose file name fills an absent filename. It raises the body cap.
	Upload string
	// YAML names a string argument, in no schema, that REST fills with a body sent
	// as YAML. If-Match then fills the argument revision.
	YAML string
	// Body names a string argument that REST fills with the whole body: a text file of up to MaxUpload.
	Body string
	// Large raises the body cap to MaxUpload, for arguments that may hold a sheet.
	Large bool
	// Ignored names unlisted arguments that are accepted, and make no difference.
	Ignored []string
	// Needs names arguments that the schema leaves optional, as existing clients
	// and flows expect, and that Validate insists on. Docs and errors say so.
	Needs []string
}

// Row is one tool. Make it with Define.
type Row struct {
	Spec
	// Handle decodes the arguments and calls the handler. Surfaces call it through Run.
	Handle func(context.Context, Call, Arguments) (any, error)

	arguments *object
	result    reflect.Type
}

// Define makes a row. It panics on a struct or a tag that it cannot serve,
// which is a mistake in the table and shows as soon as the table is built.
func Define[In, Out any](spec Spec, run func(context.Context, Call, In) (Out, error)) Row {
	arguments := objectOf(reflect.TypeFor[In]())
	arguments.ignored = spec.Ignored
	for _, name := range spec.Needs {
		f := arguments.field(name)
		f.needed, f.doc = true, "Required. "+f.doc
	}
	for _, name := range append(spec.Route.Wildcards(), spec.Upload, spec.YAML, spec.Body) {
		if name != "" && arguments.field(name) == nil {
			panic(fmt.Sprintf("registry: %s has no argument %s", spec.Name, name))
		}
	}
	if spec.YAML != "" {
		arguments.field(spec.YAML).unlisted = true
	}
	return Row{
		Spec:      spec,
		arguments: arguments,
		result:    reflect.TypeFor[Out](),
		Handle: func(ctx context.Context, call Call, given Arguments) (any, error) {
			var in In
			into := reflect.ValueOf(&in).Elem()
			if err := decode(spec.Name, arguments, given, into); err != nil {
				return nil, err
			}
			if file := arguments.field(spec.Upload); file != nil && overUploadCap(into.FieldByIndex(file.index)) {
				return nil, spec.TooLarge()
			}
			if call.Made != nil {
				call.Made.decoded, call.Made.given = in, given
			}
			out, err := run(ctx, call, in)
			if err != nil {
				return nil, err
			}
			return out, nil
		},
	}
}

// WithText returns the row with one more optional string in its schema. Whoever adds it
// takes it out of the arguments before Handle sees them.
func (r Row) WithText(name string) Row {
	listed := *r.arguments
	listed.fields = append(slices.Clip(listed.fields), fieldOf(name, reflect.StructField{Type: reflect.TypeFor[string]()}))
	r.arguments = &listed
	return r
}

// ResultType is the type of what Run returns.
func (r Row) ResultType() reflect.Type { return r.result }

// Run checks the arguments and, only if all are good, calls the handler.
// A panic comes back as an error.
func (r Row) Run(ctx context.Context, call Call, given Arguments) (_ any, err error) {
	defer recoverAsError(&err)
	return r.Handle(ctx, call.withDefaults(), given)
}

func (c Call) withDefaults() Call {
	if c.Progress == nil {
		c.Progress = func(string) {}
	}
	if c.Scrub == nil {
		c.Scrub = func(text string) string { return text }
	}
	return c
}

// recoverAsError turns a handler's panic into an error that says where it happened, so
// that the caller is answered on a stream that may already be open.
func recoverAsError(err *error) {
	value := recover()
	if value == nil {
		return
	}
	// Only the runtime's own texts are sure to hold nothing of the caller's.
	trace := fmt.Sprintf("panic with a %T", value)
	if known, ok := value.(runtime.Error); ok {
		trace = "panic: " + known.Error()
	}
	for skip := 2; skip < 12; skip++ {
		if _, file, line, ok := runtime.Caller(skip); ok {
			trace += fmt.Sprintf(" < %s/%s:%d", path.Base(path.Dir(file)), path.Base(file), line)
		}
	}
	*err = errors.New(trace)
}
