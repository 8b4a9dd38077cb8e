package registry

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/fault"
)

// Resource is something that a caller reads by URI. Make it with DefineResource.
type Resource struct {
	// URI may be a template, such as workspace://current/{part} or
	// workspace://console{?level}. A variable stands for one whole segment, and a last {+name} for the rest.
	URI               string
	Name, Description string
	// MIME defaults to application/json.
	MIME string
	// Unlisted keeps it out of the listings. It still reads.
	Unlisted bool
	// Public lets REST serve it with no token.
	Public bool
	// Query names the variables that may follow a ?, in the URI or the route.
	Query []string
	Route Route
	// YAML names the field of the content that REST sends alone, to a client that
	// asks for YAML. Read then gets format=yaml, and the field revision is the ETag.
	YAML string
	// InSession is set if its content is one session's, and not the workspace's.
	InSession bool
	// Component names what draws it in the MCP App.
	Component string
	// Instances, unless nil, gives the URIs that a template now has, to be listed beside the fixed ones.
	Instances func(context.Context) ([]Instance, error)
	// Handle gets the values of the template's variables or the route's wildcards,
	// and of the query's variables that were given. Surfaces call it through Read.
	Handle func(ctx context.Context, call Call, vars map[string]string) (any, error)

	result reflect.Type
}

// Instance is one URI of a template.
type Instance struct{ URI, Name, Description, MIME string }

// DefineResource gives r its typed reader.
func DefineResource[Out any](r Resource, read func(context.Context, Call, map[string]string) (Out, error)) Resource {
	if r.MIME == "" {
		r.MIME = "application/json"
	}
	r.result = reflect.TypeFor[Out]()
	r.Handle = func(ctx context.Context, call Call, vars map[string]string) (any, error) {
		out, err := read(ctx, call, vars)
		if err != nil {
			return nil, err
		}
		return out, nil
	}
	return r
}

// Read gives the content. A panic comes back as an error.
func (r Resource) Read(ctx context.Context, call Call, vars map[string]string) (_ any, err error) {
	defer recoverAsError(&err)
	return r.Handle(ctx, call.withDefaults(), vars)
}

// ResultType is the type of what Read returns.
func (r Resource) ResultType() reflect.Type { return r.result }

// IsTemplate reports whether the URI has variables.
func (r Resource) IsTemplate() bool { return strings.Contains(r.URI, "{") }

// Registry is the whole table. It never changes once made.
type Registry struct {
	rows      []Row
	resources []Resource
	// patterns has those with no variable segment first.
	patterns []pattern
}

// New panics if two rows share a name or two resources a URI.
func New(rows []Row, resources []Resource) *Registry {
	registry := &Registry{rows: rows, resources: resources}
	taken := map[string]bool{}
	claim := func(name string) {
		if taken[name] {
			panic(fmt.Sprintf("registry: %s is defined twice", name))
		}
		taken[name] = true
	}
	for _, row := range rows {
		claim(row.Name)
	}
	for _, resource := range resources {
		claim(resource.URI)
		registry.patterns = append(registry.patterns, newPattern(resource))
	}
	slices.SortStableFunc(registry.patterns, func(a, b pattern) int { return a.variables - b.variables })
	return registry
}

// Rows lists the tools in the table's order.
func (r *Registry) Rows() []Row { return slices.Clone(r.rows) }

// Row finds a tool by its name.
func (r *Registry) Row(name string) (Row, bool) {
	i := slices.IndexFunc(r.rows, func(row Row) bool { return row.Name == name })
	if i < 0 {
		return Row{}, false
	}
	return r.rows[i], true
}

// Resources lists the resources in the table's order.
func (r *Registry) Resources() []Resource { return slices.Clone(r.resources) }

// Listed is Resources without the unlisted ones.
func (r *Registry) Listed() []Resource {
	return slices.DeleteFunc(r.Resources(), func(resource Resource) bool { return resource.Unlisted })
}

// Instances asks each template that has some.
func (r *Registry) Instances(ctx context.Context) (all []Instance, _ error) {
	for _, resource := range r.resources {
		if resource.Instances != nil {
			some, err := resource.Instances(ctx)
			if err != nil {
				return nil, err
			}
			all = append(all, some...)
		}
	}
	return all, nil
}

// ErrNoResource is the cause when Resolve knows no such URI.
var ErrNoResource = errors.New("no such resource")

// maxURI bounds the work of matching a URI against the templates.
const maxURI = 4096

// Resolve finds the resource behind a URI, and the values of its
// variables. An exact URI beats a template.
func (r *Registry) Resolve(uri string) (Resource, map[string]string, error) {
	if len(uri) > maxURI {
		return Resource{}, nil, fault.New(fault.Invalid, "A resource's URI is at most %d characters. Call list_resources for the URIs that there are.", maxURI)
	}
	if err := caller.CheckScheme(uri); err != nil {
		return Resource{}, nil, err
	}
	for _, p := range r.patterns {
		if vars, ok, err := p.match(uri); ok {
			return p.resource, vars, err
		}
	}
	var uris []string
	for _, resource := range r.Listed() {
		uris = append(uris, resource.URI)
	}
	return Resource{}, nil, fault.New(fault.Invalid, "No resource has that URI. Use one of these: %s.", strings.Join(uris, ", ")).Because(ErrNoResource)
}
