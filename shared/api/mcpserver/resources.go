package mcpserver

import (
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"selenium-flow/shared/api/guide"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/fault"
)

// anyURI is an unlisted template that brings unlisted and unknown URIs to the
// registry, so that resources/read and read_resource resolve and refuse alike.
const anyURI = "{+uri}"

func addResources(core *server.MCPServer, hooks *server.Hooks, table *registry.Registry) {
	read := func(ctx context.Context, request mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
		x := exchangeOf(ctx)
		x.line.Tool, x.line.Routine = "resources/read", false
		contents, err := x.read(ctx, table, request.Params.URI)
		if err != nil {
			x.line.Fail(err)
			return nil, server.NewHandlerError(readError{fault.From(err), server.IsModernRequest(ctx)})
		}
		return []mcp.ResourceContents{contents}, nil
	}
	for _, r := range table.Listed() {
		if r.IsTemplate() {
			core.AddResourceTemplate(mcp.NewResourceTemplate(r.URI, r.Name, mcp.WithTemplateDescription(r.Description), mcp.WithTemplateMIMEType(r.MIME)), read)
		} else {
			core.AddResource(mcp.NewResource(r.URI, r.Name, mcp.WithResourceDescription(r.Description), mcp.WithMIMEType(r.MIME)), read)
		}
	}
	core.AddResourceTemplate(mcp.NewResourceTemplate(anyURI, anyURI), read)
	hooks.AddAfterListResources(func(ctx context.Context, _ any, _ *mcp.ListResourcesRequest, result *mcp.ListResourcesResult) {
		x := exchangeOf(ctx)
		result.Resources = slices.DeleteFunc(result.Resources, func(r mcp.Resource) bool { return x.hides(r.URI) })
		for _, r := range x.instancesIfAtHand(ctx, table) {
			result.Resources = append(result.Resources, mcp.NewResource(r.URI, r.Name, mcp.WithResourceDescription(r.Description), mcp.WithMIMEType(r.MIME)))
		}
	})
	hooks.AddAfterListResourceTemplates(func(_ context.Context, _ any, _ *mcp.ListResourceTemplatesRequest, result *mcp.ListResourceTemplatesResult) {
		result.ResourceTemplates = slices.DeleteFunc(result.ResourceTemplates, func(t mcp.ResourceTemplate) bool { return t.Name == anyURI })
	})
}

// instancesWithin is how long a handshake or a listing waits for the store.
const instancesWithin = 3 * time.Second

// instancesIfAtHand is for answers that must not fail: a client that cannot list gives the server up.
func (x *exchange) instancesIfAtHand(ctx context.Context, table *registry.Registry) []registry.Instance {
	if x.refused != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, instancesWithin)
	defer cancel()
	all, err := table.Instances(ctx)
	fault.Note(ctx, "could not list the operator's skills", err)
	return all
}

func (x *exchange) hides(uri string) bool {
	return x.hasGuide && guide.BuiltIn(uri) || uri == appURI && !x.rendersApps
}

func (x *exchange) read(ctx context.Context, table *registry.Registry, uri string) (mcp.ResourceContents, error) {
	if x.refused != nil {
		return nil, x.refused
	}
	resource, vars, err := table.Resolve(uri)
	if err != nil {
		return nil, err
	}
	content, err := resource.Read(ctx, x.call, vars)
	if err != nil {
		return nil, err
	}
	switch blob, _ := content.(registry.Blob); {
	case blob.Text != nil:
		return mcp.TextResourceContents{URI: uri, MIMEType: blob.MIME, Text: *blob.Text}, nil
	case blob.Data != nil:
		return mcp.BlobResourceContents{URI: uri, MIMEType: blob.MIME, Blob: base64.StdEncoding.EncodeToString(blob.Data)}, nil
	}
	text, err := registry.Encode(content)
	return mcp.TextResourceContents{URI: uri, MIMEType: "application/json", Text: string(text)}, err
}

// readError is a failed read as a protocol error.
type readError struct {
	failure *fault.Error
	// modern is set from protocol 2026-07-28, which dropped the not-found code.
	modern bool
}

func (e readError) Error() string { return e.failure.Text }

// JSONRPCError has the text that REST would give.
func (e readError) JSONRPCError() mcp.JSONRPCError {
	code := mcp.INVALID_PARAMS
	missing := e.failure.Kind == fault.NotFound || errors.Is(e.failure, registry.ErrNoResource)
	switch {
	case e.failure.Kind.Status() >= http.StatusInternalServerError:
		code = mcp.INTERNAL_ERROR
	case missing && !e.modern:
		code = mcp.RESOURCE_NOT_FOUND
	}
	return mcp.JSONRPCError{Error: mcp.JSONRPCErrorDetails{Code: code, Message: e.failure.Text}}
}

type listing struct {
	Resources []listed `json:"resources"`
}

type listed struct {
	URI         string `json:"uri,omitempty"`
	URITemplate string `json:"uri_template,omitempty" doc:"Fill in its {variables} to get a URI."`
	Name        string `json:"name"`
	Description string `json:"description"`
	MIME        string `json:"mime_type,omitempty"`
}

type readArguments struct {
	URI string `json:"uri" required:"true" doc:"From list_resources or a result."`
}

// resourceTools serve the many clients that never show resources to the model.
func resourceTools(table *registry.Registry) []registry.Row {
	list := registry.Define(registry.Spec{
		Name:        "list_resources",
		Title:       "List resources",
		Description: "List the URIs that read_resource can read.",
		Hints:       registry.Hints{ReadOnly: true, ClosedWorld: true},
	}, func(ctx context.Context, _ registry.Call, _ struct{}) (listing, error) {
		all := listing{Resources: []listed{}}
		for _, r := range table.Listed() {
			row := listed{URI: r.URI, Name: r.Name, Description: r.Description, MIME: r.MIME}
			if r.IsTemplate() {
				row.URI, row.URITemplate, row.MIME = "", r.URI, ""
			}
			if !exchangeOf(ctx).hides(r.URI) {
				all.Resources = append(all.Resources, row)
			}
		}
		for _, r := range exchangeOf(ctx).instancesIfAtHand(ctx, table) {
			all.Resources = append(all.Resources, listed{URI: r.URI, Name: r.Name, Description: r.Description, MIME: r.MIME})
		}
		return all, nil
	})
	read := registry.Define(registry.Spec{
		Name:        "read_resource",
		Title:       "Read a resource",
		Description: "Read a resource, such as workspace://current.",
		Hints:       registry.Hints{ReadOnly: true},
		Core:        true,
	}, func(ctx context.Context, call registry.Call, in readArguments) (any, error) {
		resource, vars, err := table.Resolve(strings.TrimSpace(in.URI))
		if err != nil {
			return nil, err
		}
		return resource.Read(ctx, call, vars)
	})
	return []registry.Row{list, read}
}
