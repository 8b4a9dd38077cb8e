package admin

import (
	"context"
	"net/http"
	"sync"

	"selenium-flow/shared/capability"
	"selenium-flow/shared/capture"
	"selenium-flow/shared/tools"
)

type oneRequest struct {
	inWorkspace
	ID string `json:"id" required:"true" max:"40"`
}

// captureRoutes give the callers' own views, scrub and all.
func (p Parts) captureRoutes() routes {
	callers := sync.OnceValue(func() *capability.Registry { return tools.Registry(p.Services) })
	view := func(path, uri string, query ...string) capability.Resource {
		return readSession(p, path, func(ctx context.Context, call capability.Call, vars variables) (any, error) {
			resource, _, err := callers().Resolve(uri)
			if err != nil {
				return nil, err
			}
			return resource.Read(ctx, call, vars)
		}, query...)
	}
	return routes{
		reads: []capability.Resource{
			view("/console", capture.ConsoleURI, "level", "pages"),
			view("/network", capture.NetworkURI, "filter", "pages"),
			view("/network/{id}", capture.NetworkURI+"/id"),
		},
		changes: []capability.Row{changeSession(http.MethodPost, one+"/network/{id}/body", unaudited, func(ctx context.Context, call capability.Call, in oneRequest) (any, error) {
			tool, _ := callers().Row("network_body")
			return tool.Run(ctx, p.as(call, in.Key), capability.Arguments{"id": capability.Text(in.ID)})
		})},
	}
}
